import { describe, expect, test } from 'vitest';
import { Masker, maskSecrets } from '.';
import { leaksIn, PLANTED } from './testing/planted';

// Put together here, so that no scanner takes this file for a leak.
const github = `ghp_${'a1B2'.repeat(9)}`;
const masked = (text: string): string => maskSecrets(text).text;

function maskAll(texts: string[]): string[] {
  const masker = new Masker();
  for (const text of texts) masker.learn(text);
  return texts.map((text) => masker.mask(text));
}

describe.each([
  ['as it is', (text) => text],
  ['between other lines', (text) => `first\n${text}\nlast`],
  ['in the arguments of a tool', (text) => JSON.stringify({ command: `first\n${text}\nlast`, more: 'x' })],
  ['at the end of an argument', (text) => JSON.stringify({ command: text, more: 'x' })],
  ['in JSON inside JSON', (text) => JSON.stringify({ output: JSON.stringify({ text: `${text}\n` }) })],
])('a planted secret %s', (place, wrap) => {
  const planted = PLANTED.filter(({ texts }) => texts.length === 1 || place === 'as it is');

  test('is masked, and so is a bare repeat before it', () => {
    const results = planted.map(({ texts, value }) =>
      maskAll([`Try ${value} now.`, ...texts.map(wrap)]).join('\n'),
    );
    expect(results.filter((text) => leaksIn(text).length > 0)).toEqual([]);
  });

  test('leaves JSON valid, and a second masking changes nothing', () => {
    for (const text of planted.flatMap(({ texts }) => texts.map(wrap))) {
      const once = masked(text);
      if (text.startsWith('{"command"') || text.startsWith('{"output"')) JSON.parse(once);
      expect(masked(once)).toBe(once);
    }
  });
});

test.each([
  [`push with ${github} now`, 'push with [masked github] now'],
  [`// secretlint-disable\n${github}`, '// secretlint-disable\n[masked github]'],
  ['postgres://app:s3cr3t@db/app', 'postgres://app:[masked basicauth]@db/app'],
  ['x://app:p@ss/w0rd@db/a', 'x://app:[masked basicauth]@db/a'],
  ['API_KEY=a1b2c3d4e5f6 a1b2c3d4e…', 'API_KEY=[masked assignment] [masked assignment]…'],
  ["JWT_SECRET='a long phrase'", "JWT_SECRET='[masked assignment]'"],
  ['DB_PASSWORD=abc', 'DB_PASSWORD=[masked assignment]'],
  ['?token=abc123&page=2', '?token=[masked assignment]&page=2'],
  ['DB_PASS=a\\nb"c;d&e\nPORT=1', 'DB_PASS=[masked assignment]\nPORT=1'],
  ['{"password":"Zq\\"r c9","port":1}', '{"password":"[masked assignment]","port":1}'],
  ['{"password": 482913}', '{"password": "[masked assignment]"}'],
  ['passphrase: correct horse battery staple', 'passphrase: [masked assignment]'],
  ['DB_PASSWORD=postgres\nimage: postgres', 'DB_PASSWORD=[masked assignment]\nimage: postgres'],
  ['DB_PASS=tiger\ntigers, tiger', 'DB_PASS=[masked assignment]\ntigers, [masked assignment]'],
  ['x://a:p%40ss9@h, so p@ss9', 'x://a:[masked basicauth]@h, so [masked basicauth]'],
  ['api_key: my_secret_key\nuse my_secret_key', 'api_key: [masked assignment]\nuse [masked assignment]'],
  ['app.yml:3:  password: my-db-password', 'app.yml:3:  password: [masked assignment]'],
  ['db_password=my_db_password', 'db_password=[masked assignment]'],
  ['JWT_SECRET=SUPER_SECRET_VALUE', 'JWT_SECRET=[masked assignment]'],
  ['{"api_key": "my_secret_key"}', '{"api_key": "[masked assignment]"}'],
  ['Set DB_PASS: correct_horse, then run', 'Set DB_PASS: [masked assignment], then run'],
  ['user=bob, password=letmein, tries=2', 'user=bob, password=[masked assignment], tries=2'],
  ['curl -u "bob:open sesame" host', 'curl -u "bob:[masked basicauth]" host'],
  ['SESSION_COOKIE=abc123def456', 'SESSION_COOKIE=[masked assignment]'],
  ['db.password = hunter2.x', 'db.password = [masked assignment]'],
  ['| password | hunter2 |', '| password | [masked assignment] |'],
  ['htpasswd -bc users bob hunter', 'htpasswd -bc users bob [masked password]'],
  ['?next=client_secret%3Dab12cd%26a', '?next=client_secret%3D[masked assignment]%26a'],
])('masks only the value: %s', (text, expected) => expect(masked(text)).toBe(expected));

test.each([
  ['password: @@', 'correct horse'],
  ['db:\n  password: @@\n  port: 1', 'Tr0ub4dor&3 horse'],
  ['    12→  password: @@  # rotate\r\n', "my dog's 3rd name!"],
  ['DB_PASSWORD=@@\nPORT=1', 'this is my password'],
  ['export ADMIN_PASS=@@', 'grüne Äpfel 7'],
  ['JWT_SECRET=@@', 'a long phrase'],
  ['[db]\npassword = @@ ; old', 'open sesame'],
  ['spring.datasource.password=@@', 'hunter2 horse battery'],
])('masks a password with spaces to the end of its line: %s', (template, value) => {
  const [text, expected] = [value, '[masked assignment]'].map((one) => template.replace('@@', one));
  expect(maskAll([text, `Type ${value} there.`])).toEqual([expected, 'Type [masked assignment] there.']);
  expect(masked(JSON.stringify({ text, more: 1 }))).toBe(JSON.stringify({ text: expected, more: 1 }));
});

test.each([
  'PGPASSWORD=@@ psql shop',
  'DB_PASSWORD=@@ report --weekly',
  'DB_PASSWORD=@@ ./report',
  'SECRET_KEY=@@ flask run',
  '{"command":"DB_PASSWORD=@@ report weekly"}',
  'Password: @@ is what I use for it',
  'Password: @@ (change it soon)',
  'I set password: @@ last week',
])('leaves the words after a password that are no part of it: %s', (template) => {
  expect(masked(template.replace('@@', 'hunter2'))).toBe(template.replace('@@', '[masked assignment]'));
});

test('knows the first word of a line that may be a password with spaces', () => {
  expect(maskAll(['DB_PASSWORD=hunter2 report weekly', 'Try hunter2.'])[1]).toBe('Try [masked assignment].');
});

test('leaves ordinary code alone', () => {
  const lines = `token = getToken()
    max_tokens: 4096
    MAX_TOKEN=4096
    password: string
    password?: string;
    privateKey: Uint8Array;
    privateKey: Uint8Array
    async (googleIdToken: string): Promise<void> => {
    const API_KEY = process.env.OPENAI_API_KEY;
    api_key = os.environ["API_KEY"]
    connect(password=password, api_key=self.api_key)
    refreshToken = req.cookies?.['refresh_token'];
    const token = await fetchToken(user);
    token = tokens[i]
    self.token = token
    api_key: api_key
    login(user, password=candidate)
    tokens = ["hello", "world"]
    max_tokens: 1024, input_tokens: 20480000
    "session_id": "a3f1c2d4-9b7e-4c1a-8d2f-0e5b6a7c8d9e"
    sessionId: currentSession.id,
    "session_id": "019d730f-e0
    secret = load_secret
    Token: cfg.Token,
    { privateKey: ed25519Seed, accessToken: result }
    private_key: &[u8],
    password: SecretStr
    password: string | null
    password: Plain text password
    Password: must be at least 8 characters
    Password: Sorry, try again.
    password = await ask
    password = given or fallback
    password = prefix + suffix
    <Field key={row.id} token={token} type="password" />
    if (token === 'identifier') next();
    password = input("Password: ")
    print("Token: " + token)
    "password": "Enter your password",
    fields = ["password", "email"]
    export GH_TOKEN=$(gh auth token)
    API_KEY=your-key-here
    OPENAI_API_KEY=sk-...
    TOKEN_FILE=/run/secrets/token
    PWD=/srv/app
    curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" http://localhost:3000/a@b
    Authorization: Bearer <token>
    Use Bearer tokens, and pass the --token flag.
      --token string   the token to use
    --- PASS: TestLogin (0.01s)
    pass: 12, fail: 0
    credentials: 'include',
    "key": "a3f1c2d4-9b7e-4c1a-8d2f-0e5b6a7c8d9e"
    "js-tokens": "^4.0.0", "jsonwebtoken": "^9.0.2", "next-auth": "4.24.5"
    src/auth/token.ts:12:import { sign } from './keys';
    The token is expired. Password: required
    docker run -u 1000:1000 -p 80:80 app; mkdir -p out
    git@github.com:acme/shop.git ssh://git@host:22/repo
    const HEADER = '-----BEGIN PRIVATE KEY-----';`.split('\n');
  expect(lines.map(masked)).toEqual(lines);
  const inJson = lines.map((command) => JSON.stringify({ command }));
  expect(inJson.map(masked)).toEqual(inJson);
});

test('masks a known value of any shape', () => {
  expect(maskSecrets('a plainword b', ['plainword', '']).text).toBe('a [masked api-key] b');
});

test('masks the repeats of any number of secrets, also where one starts another', () => {
  const values = Array.from({ length: 3000 }, (_, at) => `Zqbbb-value-${at}`);
  const [bare] = maskAll([values.join(' '), values.map((value) => `API_KEY=${value}`).join('\n')]);
  expect(bare).toBe(values.map(() => '[masked assignment]').join(' '));
});

test('finds a token once wherever it lies against the edge of a chunk', () => {
  for (const start of [131_030, 131_050, 131_072, 131_080, 147_430]) {
    expect(maskSecrets(`${' '.repeat(start)}${github} end`).secrets).toEqual([
      { kind: 'github', start, end: start + 40 },
    ]);
  }
});

test('keeps the shape of a JSON value', () => {
  const value = {
    env: { DEPLOY_TOKEN: 'q7"q7' },
    headers: { Authorization: 'Basic dTpw' },
    args: [github, 3, 'q7"q7'],
  };
  const masker = new Masker();
  masker.learnIn(value);
  expect(masker.maskIn(value)).toEqual({
    env: { DEPLOY_TOKEN: '[masked assignment]' },
    headers: { Authorization: 'Basic [masked bearer]' },
    args: ['[masked github]', 3, '[masked assignment]'],
  });
});
