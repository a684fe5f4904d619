import { parseConfig } from '../../config/config';
import { withoutValue, withTypedValue } from '../../config/edit';
import { localized } from '../../sources/config-file';
import { clean } from '../../text/clean';
import type { Word } from '../../text/languages/en';
import { catalogueFor } from '../../text/words';
import type { Entry, Screen } from './screen';

export const wordsScreen: Screen = (draft) => {
  const config = localized(parseConfig(draft));
  const usualWords = Object.entries(catalogueFor(config.language)) as [Word, string][];
  const entries = usualWords.map(([word, usual]): Entry => {
    const own = config.words[word];
    const text = clean(own ?? usual);
    const apply = (answer: string) => withTypedValue(draft, ['words', word], answer);
    return {
      label: word,
      value: own === undefined ? text : `"${text}" (yours)`,
      help: `Usually: ${usual}`,
      keys: {
        return: () => ({ ask: { prompt: `${word} (empty to blank it)`, answer: text, apply } }),
        delete: () => ({ draft: withoutValue(draft, ['words', word]) }),
      },
    };
  });
  return { title: 'Words', keys: 'enter edit, delete back to the usual, esc back', entries, isList: true };
};
