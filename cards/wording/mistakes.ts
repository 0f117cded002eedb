import { createMessageTranslator } from './message-translator.js';

/** What is wrong with something that an admin typed, sentence by sentence. */
export const chineseMistakes: Readonly<Record<string, string>> = {
  'Did you mean "{}"?': '是不是要写“$1”？',
  // YAML
  'This key is required.': '这个键必须填写。',
  'Give it a value, or remove the key.': '请填写它的值，或者删掉这个键。',
  'Unknown key.': '没有这个键。',
  'Known keys: {}.': '可用的键有：$1。',
  'Write true or false.': '请写 true 或 false。',
  'Write a number, in digits alone.': '请只写数字。',
  'Write a list, such as [a, b].': '请写成列表，例如 [a, b]。',
  'Write keys and values, such as `key: value`, with a space after each colon.':
    '请写成 key: value 的形式，冒号后面要有空格。',
  'Put quotes around this text.': '请给这段文字加上引号。',
  'Put quotes around {}.': '请给 $1 加上引号。',
  'Indent with spaces, not tabs.': '请用空格缩进，不要用制表符。',
  'This line has a no-break or full-width space.': '这一行有全角空格或不换行空格。',
  'Type a plain one in its place.': '请换成半角空格。',
  'Remove the ``` lines around the YAML.': '请删掉 YAML 前后的 ``` 行。',
  'Write a plain colon and a space in place of the full-width colon.': '请把全角冒号换成半角冒号加一个空格。',
  // Settings
  'Give a duration with its unit, such as 10s, 5m or 30d.': '请填写带单位的时长，例如 10s、5m 或 30d。',
  'Give an IANA time zone, such as Asia/Shanghai.': '请填写 IANA 时区，例如 Asia/Shanghai。',
  'Start with mysql://, postgres://, sqlite:, duckdb: or file:.':
    '请以 mysql://、postgres://、sqlite:、duckdb: 或 file: 开头。',
  'an app id is cli_ and 16 hex digits': 'App ID 由 cli_ 和 16 位十六进制字符组成。',
  'http needs {}, or anyone could forge events': 'http 必须填写 $1，否则任何人都能伪造事件。',
  'Socket Mode needs appToken (xapp-…)': 'Socket Mode 必须填写 appToken（xapp-…）。',
  'This name is reserved.': '这是保留名称，请换一个。',
  'There is no datasource "{}".': '没有名为“$1”的数据源。',
  'There is no agent "{}".': '没有名为“$1”的智能体。',
  '"{}" is not {} or an id such as feishu:user:ou_1{}': '“$1”不是邮箱、权限组，也不是 feishu:user:ou_1 这样的 ID。',
  // Grants
  'Unknown group "{}".': '没有名为“$1”的权限组。',
  'Unknown table "{}".': '没有名为“$1”的表。',
  'Unknown column "{}" in "{}".': '表“$2”里没有字段“$1”。',
  'Unknown column "{}".': '没有名为“$1”的字段。',
  'Write "{}" as table.column.': '请把“$1”写成 表名.字段名。',
  '"{}" has two row rules; join them with AND.': '“$1”有两条行规则，请用 AND 合成一条。',
  'The group "{}" has no{} attribute "{}".': '权限组“$1”没有属性“$3”。',
  'No group has the{} attribute "{}".': '没有哪个权限组有属性“$2”。',
  // Semantic models
  'There is no table "{}".': '没有名为“$1”的表。',
  'There is no metric "{}".': '没有名为“$1”的指标。',
  '{} has no column "{}".': '表 $1 里没有字段“$2”。',
  '{} is described twice.': '$1 重复描述了两次。',
  '"{}" already names {}.': '“$1”已经是 $2 的名称。',
  'A metric needs table and sql, or formula.': '指标需要填写 table 和 sql，或者填写 formula。',
  'A formula has no {}; its parts do.': '公式不能设置 $1，请写在它引用的指标上。',
  'A formula is made of metrics, numbers, + - * / and brackets.': '公式只能由指标、数字、+ - * / 和括号组成。',
  'Write what a join points at as Table.Column.': '关联的目标请写成 表名.字段名。',
  'The join has {} column(s) on the left and {} on the right.': '这个关联左边有 $1 个字段，右边有 $2 个。',
  '{} is not unique, so this join could count a row twice.': '$1 不唯一，这个关联可能重复计数。',
  'Declare the join on the table with the many rows or, if it is unique, make it the key of {}.':
    '请把关联写在“多”的一方；如果它确实唯一，请把它设为 $1 的 key。',
  'No many-to-one join leads from {} to {}.': '从 $1 到 $2 没有多对一的关联。',
  'If a foreign key is missing, add it under joins.': '如果缺少外键，请在 joins 里补上。',
  '{} reaches {} in more than one way ({}).': '从 $1 到 $2 有不止一条关联路径（$3）。',
  '{} is {}, which cannot hold a time.': '$1 的类型是 $2，不能存放时间。',
  // Keys, knowledge and reviews
  'Give the key a name.': '请填写密钥名称。',
  'A key’s name may be 64 characters long.': '密钥名称最多 64 个字符。',
  'Give the email address of the person that the key acts as.': '请填写这个密钥所代表的人的邮箱。',
  'There is already a key named "{}".': '已经有名为“$1”的密钥。',
  'Give {}the term’s name.': '请填写术语名称。',
  'Give {}the meaning.': '请填写含义。',
  'Give {}the question.': '请填写问题。',
  'Give {}the answer.': '请填写答案。',
  'Keep {} within {} characters.': '内容太长，最多 $2 个字符。',
  '"{}" is already there.': '“$1”已经存在。',
  'Remove it first, or choose another name.': '请先删除它，或者换一个名称。',
  '{} is not a kind of file that can be read.': '无法读取 $1 这种格式。',
  'Save it as .md, .txt, .pdf or .docx.': '请另存为 .md、.txt、.pdf 或 .docx。',
  '{} is protected by a password.': '$1 设有密码。',
  'Save a copy without one.': '请另存一份不带密码的。',
  '{} cannot be opened: it is damaged, has a password, or is not what its name says.':
    '$1 无法打开：可能已损坏、设有密码，或者内容与扩展名不符。',
  '{} does not hold text.': '$1 不是文本文件。',
  'Save it as UTF-8.': '请另存为 UTF-8。',
  '{} has no text in it.': '$1 里没有文字。',
  '{} has no text that can be read; it may be a scan.': '$1 里没有可读取的文字，可能是扫描件。',
  'Run it through text recognition (OCR) first.': '请先做文字识别（OCR）。',
  'This was a follow-up; reword the question so that it stands on its own.': '这是一句追问，请把它改写成完整的问题。',
  // Connections
  'The database server refused the connection.': '数据库服务器拒绝连接。',
  'There is no route to the database server.': '网络无法到达数据库服务器。',
  'The database server did not answer in time.': '数据库服务器响应超时。',
  'The database server does not offer TLS.': '数据库服务器不支持 TLS。',
  'The TLS handshake with the database server failed.': '与数据库服务器的 TLS 握手失败。',
  'The database refused the user name or password, or wants TLS (sslmode).':
    '用户名或密码不对，或者数据库要求使用 TLS（sslmode）。',
  'The database {} does not exist.': '数据库 $1 不存在。',
  'The model server could not be reached.': '连不上模型服务。',
  'The model was silent for {} s.': '模型在 $1 秒内没有响应。',
  'The model server did not accept {}the API key{} (HTTP {}).': '模型服务不接受这个 API 密钥（HTTP $3）。',
  'The model server did not accept {}the model name or base URL{} (HTTP {}).': '模型名称或服务地址不对（HTTP $3）。',
  'The model server failed{} (HTTP {}).': '模型服务出错（HTTP $2）。',
};

/** A check does not know its reader's language, so zod's own messages arrive in English like the others. */
const zodMistakes = {
  'Invalid URL': '这不是有效的网址。',
  'Invalid option: expected one of {}': '只能是以下之一：$1',
  'Invalid input: expected {}, received {}': '类型不对，应为 $1。',
  'Invalid input{}': '写法不对。',
  'Too small: expected {} to be {}': '数值太小，应当 $2。',
  'Too big: expected {} to be {}': '数值太大，应当 $2。',
  'Too small: expected {}': '不能为空。',
  'Too big: expected {} to have <={} {}': '内容太多，上限是 $2。',
};

const lookUp = createMessageTranslator({ ...chineseMistakes, ...zodMistakes });

/** The keys that lead to a mistake stay as they are, and so does a sentence with no wording, such as a database's own. */
export function chineseMistake(message: string): string {
  const [, keys, rest = ''] = /^((?:\S+: )*)(.*)$/s.exec(message) ?? [];
  const sentences = rest.split(/(?<=[.?]) (?=[A-Z"])/).map((sentence) => lookUp(sentence) ?? `${sentence} `);
  return keys + sentences.join('').trimEnd();
}
