/** The values of `search_lang`. Brave responds with 422 to any other. */
const BRAVE_LANGUAGES = new Set(
  (
    "ar bg bn ca cs da de el en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa pl " +
    "pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
  ).split(" "),
);
const ALIASES = new Map([
  ["ja", "jp"],
  ["no", "nb"],
  ["pt", "pt-br"],
]);

/** Converts a language tag such as `zh-TW` or `de_AT` to Brave's code, or `undefined` if Brave lacks the language. */
export function toBraveLanguage(tag: string): string | undefined {
  let locale: Intl.Locale;
  try {
    locale = new Intl.Locale(tag.replaceAll("_", "-")).maximize();
  } catch {
    return undefined;
  }
  const { language, script, region } = locale;
  return [`${language}-${script}`, `${language}-${region}`, ALIASES.get(language) ?? language]
    .map((code) => code.toLowerCase())
    .find((code) => BRAVE_LANGUAGES.has(code));
}
