import { memoize } from '../basics/collections';
import { german } from './languages/de';
import { type Catalogue, ENGLISH, type Translation, type Word } from './languages/en';
import { spanish } from './languages/es';
import { french } from './languages/fr';
import { japanese } from './languages/ja';
import { korean } from './languages/ko';
import { portuguese } from './languages/pt';
import { russian } from './languages/ru';
import { simplifiedChinese } from './languages/zh';
import { traditionalChinese } from './languages/zh-tw';
import { clean } from './sanitize';

/** Functions, so that a refresh builds only the one that it uses. */
const TRANSLATIONS = {
  en: (): Translation => ({}),
  zh: simplifiedChinese,
  'zh-TW': traditionalChinese,
  ja: japanese,
  ko: korean,
  es: spanish,
  pt: portuguese,
  de: german,
  fr: french,
  ru: russian,
};

type Language = keyof typeof TRANSLATIONS;
export const LANGUAGES = Object.keys(TRANSLATIONS) as Language[];

/** Looks up a UI string (a "word", see `languages/en.ts`) and fills in its `{placeholders}`. */
export type Words = (word: Word, values?: Record<string, string | number>) => string;

const PLACEHOLDER = /\{(\w+)\}/g;
const MAX_WORD_LENGTH = 200;

/** The language for a tag or a locale, such as `pt-BR` or `zh_TW.UTF-8`. English stands in for any other. */
function languageOf(locale: string): Language {
  const [language, ...rest] = locale.toLowerCase().split(/[^a-z]/);
  const isTraditional = !rest.includes('hans') && rest.some((part) => ['hant', 'tw', 'hk', 'mo'].includes(part));
  if (language === 'zh' && isTraditional) return 'zh-TW';
  return LANGUAGES.find((known) => known === language) ?? 'en';
}

/** Every word in a language, with English for those that it lacks. Remembered, because a refresh asks several times. */
export const catalogueFor = memoize((locale: string): Catalogue => {
  const translation = TRANSLATIONS[languageOf(locale)]();
  return { ...ENGLISH, ...translation };
});

/**
 * The template for a word that the user overrides. An override without placeholders inherits the usual ones:
 * "free" in place of "{share} left" gives "{share} free".
 */
function ownTemplate(own: string, usual: string): string {
  const text = clean(own).slice(0, MAX_WORD_LENGTH);
  if (text.match(PLACEHOLDER)) return text;
  const values = usual.match(PLACEHOLDER) ?? [];
  const parts = usual.startsWith('{') ? [...values.slice(0, 1), text, ...values.slice(1)] : [text, ...values];
  return parts.filter(Boolean).join(' ');
}

export type OwnWords = Partial<Catalogue>;

export function wordsIn(locale: string, ownWords: OwnWords = {}): Words {
  const catalogue = catalogueFor(locale);
  return (word, values = {}) => {
    const own = ownWords[word];
    const template = own === undefined ? catalogue[word] : ownTemplate(own, catalogue[word]);
    if (!template.includes('{')) return template;
    return template.replace(PLACEHOLDER, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole));
  };
}

/** For the CLI, whose messages are in English. */
export const ENGLISH_WORDS: Words = wordsIn('en');
