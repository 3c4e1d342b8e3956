// Healthy text for the benchmarks: seeded prose with lists, code and tables, in English and Chinese.
// `node benches/texts.mjs en|zh` prints 256 KB of it, for the Rust benchmark.
import { fileURLToPath } from 'node:url'
import { scattered } from '../__test__/support/random.mjs'

/** @typedef {'en' | 'zh'} Language */

// Most frequent first.
const WORDS = {
  en: `the to a is of and that in it we so this if for not be with but on as I when then from can are by will or at
    which need should an has let first now each one only because before after there would also check file test value
    function error call return case line first second change code type path string list request result name input
    output user read write run make use find look keep add remove move fix pass fail start stop build parse load save
    open close send wait think means seems already still never always instead without between inside whether actually
    probably empty missing wrong same other next last new old whole small large correct simple default current
    previous expected remote nested stale cache queue thread socket buffer schema token branch module index worker
    server client handler option config version package folder session message response header timeout promise
    callback iterator argument variable constant interface compiler migration database transaction permission
    dependency directory environment exception boundary encoding offset length counter pointer record column query
    router window layout release commit review failure reason answer question problem approach behaviour assumption
    condition sequence position difference everything otherwise immediately explicitly silently twice through`,
  zh: `的 了 是 在 我 这个 需要 不 可以 一下 如果 所以 但是 然后 就 会 把 有 没有 先 再 也 都 因为 应该 已经 文件 测试 函数
    代码 问题 用户 返回 调用 错误 检查 修改 运行 结果 配置 参数 类型 路径 请求 数据 方法 输入 输出 读取 写入 添加 删除 移动
    修复 通过 失败 开始 停止 构建 解析 加载 保存 打开 关闭 发送 等待 考虑 说明 看起来 仍然 总是 而不是 之间 里面 是否 其实
    可能 为空 缺少 相同 其他 下一个 最后 新的 原来 整个 正确 简单 默认 当前 之前 之后 预期 远程 嵌套 过期 缓存 队列 线程 连接
    缓冲区 结构 令牌 分支 模块 索引 进程 服务端 客户端 处理 选项 版本 依赖 目录 会话 消息 响应 超时 回调 迭代器 变量 常量 接口
    编译器 迁移 数据库 事务 权限 环境 异常 边界 编码 偏移 长度 计数 指针 记录 字段 查询 路由 窗口 布局 发布 提交 审查 原因 答案
    方案 行为 假设 条件 顺序 位置 区别 否则 立即 明确 悄悄 两次 第一 第二 三个 一致 导致 确认 注意 避免 保证 实现 逻辑 情况`,
}
const PUNCTUATION = {
  en: { space: ' ', comma: ', ', stop: '. ' },
  zh: { space: '', comma: '，', stop: '。' },
}

/**
 * @param {Language} language
 * @param {number} length in UTF-16 units
 * @param {number} seed
 */
export function healthyText(language, length, seed = 1) {
  const random = scattered(seed).fraction
  /** @type {(least: number, most: number) => number} */
  const between = (least, most) => least + Math.floor(random() * (most - least + 1))
  /** @type {(least: number, most: number, make: (index: number) => string) => string[]} */
  const several = (least, most, make) => Array.from({ length: between(least, most) }, (_, index) => make(index))
  /** @param {string[]} words */
  const skewed = (words) => words[Math.floor(words.length * random() ** 2)]

  const { space, comma, stop } = PUNCTUATION[language]
  const words = WORDS[language].split(/\s+/)
  const nouns = WORDS.en.split(/\s+/).slice(45)
  const name = () => `${skewed(nouns)}_${skewed(nouns)}`
  const word = () => {
    const roll = random()
    return roll < 0.03 ? `\`${name()}\`` : roll < 0.05 ? String(between(0, 999)) : skewed(words)
  }
  const clause = () => several(3, 9, word).join(space)
  const sentence = () => several(1, 3, clause).join(comma) + stop
  const statement = () => `${'  '.repeat(between(0, 2))}const ${name()} = ${name()}(${several(0, 3, name).join(', ')})`
  const paragraph = () => several(1, 5, sentence).join('').trimEnd()
  const blocks = [
    ...Array(14).fill(paragraph),
    () => several(3, 7, (index) => `${index + 1}. ${clause()}`).join('\n'),
    () => several(2, 6, () => `- **${word()}**: ${clause()}`).join('\n'),
    () => `\`\`\`js\n${several(3, 12, statement).join('\n')}\nif (${name()} < ${between(1, 99)}) return\n\`\`\``,
    () => several(3, 6, () => `| ${name()} | ${between(0, 9999)} | ${clause()} |`).join('\n'),
    () => `## ${clause()}`,
  ]
  let text = ''
  while (text.length < length) text += `${blocks[between(0, blocks.length - 1)]()}\n\n`
  return text.slice(0, length)
}

/**
 * Flat strings, as a JSON parser hands them over.
 * @param {string} text
 * @param {number} size
 * @returns {string[]}
 */
export function toDeltas(text, size) {
  const cut = (/** @type {unknown} */ _, /** @type {number} */ index) => text.slice(index * size, (index + 1) * size)
  return JSON.parse(JSON.stringify(Array.from({ length: Math.ceil(text.length / size) }, cut)))
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.stdout.write(healthyText(/** @type {Language} */ (process.argv[2]), 256 << 10))
}
