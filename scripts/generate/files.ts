import { galleryFiles } from './gallery';
import { listPricesFile } from './prices';
import { referencePage } from './reference';
import { configSchema } from './schema';

/** Every file that follows from the code, by its path. A test fails when one is stale. */
export async function generatedFiles(): Promise<Record<string, string>> {
  return {
    'config.schema.json': configSchema(),
    'docs/segments.md': referencePage(),
    'src/models/list-prices.json': listPricesFile(),
    ...(await galleryFiles()),
  };
}
