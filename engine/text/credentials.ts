/** Credentials that can be told by their shape alone. Each search starts at a fixed prefix, so it is linear. */
const SHAPES: readonly (readonly [name: string, shape: string])[] = [
  ["a GitHub token", String.raw`gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}`],
  ["a GitLab token", String.raw`glpat-[\w-]{20,255}`],
  ["an AWS access key", String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`],
  ["an AWS secret key", String.raw`(?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY)["' =:]{1,5}[A-Za-z0-9/+]{40}`],
  ["a Slack token", String.raw`xox[abeprs]-\d[\w-]{18,255}|hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,60}`],
  ["a Stripe key", String.raw`[sr]k_live_[A-Za-z0-9]{20,255}`],
  ["an Anthropic key", String.raw`sk-ant-[a-z]{2,8}\d\d-[\w-]{32,255}`],
  ["an OpenAI key", String.raw`sk-(?:proj|svcacct|admin)-[\w-]{40,255}|sk-[A-Za-z0-9]{48}\b`],
  ["a Google key", String.raw`AIza[\w-]{35}|GOCSPX-[\w-]{28}`],
  ["an npm token", String.raw`npm_[A-Za-z0-9]{36}\b`],
  ["a PyPI token", String.raw`pypi-AgE[\w-]{50,255}`],
  ["a Hugging Face token", String.raw`hf_[A-Za-z0-9]{34}\b`],
  ["a SendGrid key", String.raw`SG\.[\w-]{22}\.[\w-]{43}`],
  ["a DigitalOcean token", String.raw`do[opr]_v1_[a-f0-9]{64}`],
  [
    "a private key",
    String
      .raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,8}(?:Proc-Type|Version|[A-Za-z0-9+/]{16})[\w+/=\s\\:,]*`,
  ],
];

const ANY_SHAPE = `(?:(?<![A-Za-z0-9])|(?<=\\\\[nt]))(?:${SHAPES.map(([, shape]) => `(${shape})`).join("|")})`;

/** The shortest credential. Most texts have no word that long, and are spared compiling the search. */
const LONG_WORD = /[\w+/-]{16}/;

/** The kind of the first credential in the text. Placeholders from documentation do not count. */
export function findCredential(text: string): string | undefined {
  if (!LONG_WORD.test(text)) return undefined;
  for (const found of text.matchAll(new RegExp(ANY_SHAPE, "g"))) {
    if (!/x{12}|EXAMPLE(KEY)?$/i.test(found[0])) return SHAPES[found.slice(1).findIndex(Boolean)][0];
  }
}

/** Secrets that have no shape of their own, known by what stands before them. */
const LABELLED = [
  /((?:secret|token|passw(?:or)?d|pwd|api[_-]?key|access[_-]?key|private[_-]?key|credential)\w{0,20}\\?["']?\s{0,3}[=:]\s{0,3})(?:\\?"[^"]*|'[^']*|[^\s"',;&|]+)/gi,
  /(--(?:password|token|secret|api-key)\s+|\b(?:Bearer|Basic|Authorization: token)\s+|\b(?:mysql\w*|mariadb)\b[^|;&\n]{0,200}? -p|\b(?:sshpass -p|curl\b[^|;&\n]{0,200}? (?:-u|--user)) ?)(?:"[^"]*|'[^']*|[^\s"']+)/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** The text with anything that looks like a secret taken out. It errs toward taking out too much. */
export function redact(text: string): string {
  const shapeless = LONG_WORD.test(text) ? text.replace(new RegExp(ANY_SHAPE, "g"), "[redacted]") : text;
  return LABELLED.reduce((rest, pattern) => rest.replace(pattern, "$1[redacted]"), shapeless);
}
