import { writeFileSync } from 'node:fs';
import { generatedFiles } from './files';

generatedFiles().then((files) => {
  for (const [path, content] of Object.entries(files)) writeFileSync(path, content);
});
