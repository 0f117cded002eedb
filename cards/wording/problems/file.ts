import type { fileProblems } from '../../../src/base/problems/file.js';
import type { ChineseWording } from './chinese-wording.js';

export const fileChinese: ChineseWording<typeof fileProblems> = {
  in_file: ({ file, cause }, describe) => `${file}：${describe(cause)}`,
  in_sheet: ({ sheet, cause }, describe) => `工作表 ${sheet}：${describe(cause)}`,
  download_too_large: ({ bytes }) => `文件超过了 ${bytes} 字节。`,
  file_not_in_slack: () => '这个文件不在 Slack 里，请直接上传，不要发链接。',
  playground_file_gone: () => '这个文件已不再保留，请重新添加。',
  thread_file_expired: () => '这个话题里的文件已经过期，请重新发送，或者说“重新开始”回到数据库。',
  download_failed: () => '文件下载失败，请重新发送。',
  document_forbidden: () =>
    '无法确认你有权打开这个文档，请让所有者把你添加为协作者。开启了高级权限的多维表格需要可管理权限。',
  document_access_unknown: () => '暂时无法确认谁有权打开这个文档，请重试。',
  document_not_shared: () =>
    '文档已删除，或者本应用无权读取文档及其协作者。请在文档里选择“… > 更多 > 添加文档应用”，添加本应用。',
  base_not_managed: () =>
    '这个多维表格开启了高级权限，我可能看不到部分记录。请所有者在“… > 更多 > 添加文档应用”里给本应用“可管理”权限。',
  document_scopes_missing: ({ scopes }) =>
    `要读取电子表格和多维表格，请管理员为飞书应用开通这些权限并发布版本：${scopes}。`,
  document_not_a_table: () => '这个知识库页面不是电子表格或多维表格。',
  document_unreadable_here: () => '无法从这个文档读出表格。私聊把链接发给我，可以看到原因。',
  document_source_failed: ({ reason }) => `文档读取失败。${reason}`,
  document_url_invalid: () =>
    '请写成 feishu://APP_ID:APP_SECRET@open.feishu.cn/sheets/TOKEN，或者 /base/TOKEN、/wiki/TOKEN。可用的选项是 callsPerMonth 和 sslmode。',
  attachment_unsupported: () => '我可以读取 CSV、TSV、XLSX、XLS 和 Parquet 文件。',
  file_cannot_be_opened: ({ errorCode }) => `文件无法打开（${errorCode}）。`,
  file_type_unsupported: () => '只能读取 CSV、TSV、XLSX、XLS 和 Parquet 文件。',
  file_empty: () => '这是空文件。',
  workbook_format_unsupported: ({ extension }) => `无法读取 ${extension} 格式，请另存为 XLSX 或 CSV。`,
  workbook_locked: () => '文件设有密码，或者是改了扩展名的 .xls 文件，请另存为不带密码的 XLSX。',
  file_damaged: ({ extension }) => `文件已损坏，或者不是真正的 ${extension} 文件，请重新导出。`,
  no_file_to_read: () => '没有可读取的文件。',
  file_staging_out_of_memory: () => '内存不足，无法读取，请只发送一部分。',
  file_loading_out_of_memory: () => '内存不足，无法读取，请减少列数或行数。',
  file_too_large: ({ max }) => `文件超过了 ${max} MB，请只发送一部分，或者导入数据库。`,
  file_unpacks_too_large: ({ max }) => `解压后超过了 ${max} MB，请只发送一部分，或者导入数据库。`,
  file_too_much_text: ({ max }) => `单元格里的文字超过了 ${max} MB，请只发送一部分，或者导入数据库。`,
  file_line_too_long: ({ max }) => `有一行超过了 ${max} MB，请只发送一部分，或者导入数据库。`,
  file_too_many: ({ max, unit }) =>
    `超过了 ${max} ${{ rows: '行', columns: '列', cells: '个单元格', tables: '张表' }[unit]}，请只发送一部分，或者导入数据库。`,
  parquet_damaged: () => '文件已损坏、已加密，或者不是真正的 Parquet 文件，请重新导出。',
  file_has_no_rows: () => '文件里没有数据行。',
  file_not_text: () => '这不是文本文件，请重新导出为 CSV 或 XLSX。',
  file_not_a_table: () => '文件的内容是 HTML、XML 或 JSON，不是表格。',
  csv_unclosed_quote: ({ line }) => `第 ${line} 行的引号没有闭合。引号内的引号请写成 ""。`,
  sheets_have_no_rows: () => '可见的工作表里都没有数据。',
  csv_field_count_wrong: ({ line, count, expected }) =>
    `第 ${line} 行有 ${count} 列，应为 ${expected} 列。请给含有分隔符的内容加上引号。`,
  workbook_damaged: () => '文件已损坏，或者不是真正的 XLSX 工作簿，请重新另存为 XLSX。',
};
