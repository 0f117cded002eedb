import type { knowledgeProblems } from '../../../src/base/problems/knowledge.js';
import type { ChineseWording } from './chinese-wording.js';

const entryParts = { name: '术语名称', meaning: '含义', question: '问题', answer: '答案' };

export const knowledgeChinese: ChineseWording<typeof knowledgeProblems> = {
  notes_too_large: ({ name }) => `“${name}”超过了 1 MB，请拆分。`,
  entry_name_taken: ({ name }) => `“${name}”已经存在。请先删除它，或者换一个名称。`,
  document_name_too_long: () => '文件名最多 200 个字符。',
  document_not_text: ({ name }) => `“${name}”不是文本文件。请另存为 UTF-8。`,
  entry_in_folder: ({ name, file }) => `“${name}”来自智能体文件夹里的 ${file}，只能在那里删除。`,
  entry_missing: ({ name }) => `“${name}”不存在。`,
  document_format_unsupported: ({ name }) => `无法读取“${name}”这种格式。请另存为 .md、.txt、.pdf 或 .docx。`,
  document_too_large: ({ name, megabytes }) => `“${name}”超过了 ${megabytes} MB。请拆分，或者去掉图片后另存。`,
  document_too_long: ({ name, max }) => `“${name}”的文字超过了 ${max} 个字符，请拆分。`,
  document_locked: ({ name }) => `“${name}”设有密码。请另存一份不带密码的。`,
  document_broken: ({ name }) => `“${name}”无法打开：可能已损坏、设有密码，或者内容与扩展名不符。`,
  document_endless: ({ name }) => `解析“${name}”需要的时间或内存太多。请拆分，或者另存为文本。`,
  document_empty: ({ name }) => `“${name}”里没有文字。`,
  document_scanned: ({ name }) => `“${name}”里没有可读取的文字，可能是扫描件。请先做文字识别（OCR）。`,
  document_missing: ({ name }) => `“${name}”不存在。`,
  document_unreadable: ({ name, reason }) => `无法读取“${name}”（${reason}）。`,
  entry_part_not_text: ({ part }) => `${entryParts[part]}必须是文字。`,
  entry_part_missing: ({ part }) => `请填写${entryParts[part]}。`,
  entry_part_too_long: ({ part, max }) => `${entryParts[part]}太长，最多 ${max} 个字符。`,
};
