// What the plugin says to the model and to the user. Nothing here quotes model text or names the markup, because a
// model imitates what it reads.

/**
 * @typedef {{ summary: string, text: string }} Notice The host shows `summary`, and sends `text` to the model.
 * @typedef {'maxConsecutiveRescues' | 'maxContinuationsPerTurn' | 'hardStop' | 'dsml.maxConsecutive'} Limit
 * @typedef {typeof ENGLISH} Words
 */

const ENGLISH = {
  /** @type {(chars: number) => string} */
  marker: (chars) => `[${chars} characters removed]`,
  /** @type {(kind: 'text' | 'reasoning', chars: number) => Notice} */
  resume: (kind, chars) => ({
    summary: `Cut ${chars} characters of repetition and resumed`,
    text:
      `Your last ${kind === 'text' ? 'answer' : 'reasoning'} began to repeat itself, so it was stopped and ` +
      `${chars} characters were cut. This may be a false alarm: if the repetition was intended, carry on as planned. ` +
      'Otherwise change your approach, and take the next concrete step or give the answer.',
  }),
  wholeAnswer: ' Only your last message is delivered, so make it the complete answer.',
  /** @type {(calls: number) => Notice} */
  nudge: (calls) => ({
    summary: `Asked the model to act after ${calls} responses of reasoning alone`,
    text: `Your last ${calls} responses held only reasoning. Act now: call a tool or give your answer.`,
  }),
  continuation: {
    summary: 'Continued after a tool call was lost',
    text: 'Continue. Your last response ran no tool. If you meant to call one, call it now; otherwise give your complete answer.',
  },
  /** @type {(limit: Limit, value: number) => string} */
  loopStop: (limit, value) =>
    `The model kept repeating itself, so stream-guard ended the turn (${limit}: ${value}). ` +
    'Rephrase the task or switch models. If the repetition is wanted, enter /guard off and ask again.',
  /** @type {(limit: Limit, value: number) => string} */
  stallStop: (limit, value) =>
    `The model kept reasoning without acting, so stream-guard ended the turn (${limit}: ${value}). ` +
    'Split the task, lower the reasoning effort or switch models.',
  /** @type {(limit: Limit, value: number) => string} */
  leakStop: (limit, value) =>
    `The model's tool calls kept arriving as text and did not run, so stream-guard ended the turn (${limit}: ${value}). ` +
    'Try again, switch providers, or turn on dsml.recover.',
  /** @type {(cause: string) => string} */
  failed: (cause) => `stream-guard failed, and lets the response pass unchanged. Please report this: ${cause}`,
  /** @type {(cause: string) => string} */
  inert: (cause) => `stream-guard cannot run here, so responses pass unchanged. ${cause}`,
}

/** @type {Words} */
const CHINESE = {
  marker: (chars) => `〔已删除 ${chars} 个字符〕`,
  resume: (kind, chars) => ({
    summary: `已剪除 ${chars} 个字符的重复内容并续跑`,
    text:
      `你上一条${kind === 'text' ? '回答' : '思考'}开始重复，已被中止，并剪除了 ${chars} 个字符。` +
      '这可能是误报：如果重复是有意的，请按原计划继续；否则请换一种思路，直接执行下一步或给出答案。',
  }),
  wholeAnswer: '只有你的最后一条消息会被送达，请在其中给出完整答案。',
  nudge: (calls) => ({
    summary: `模型连续 ${calls} 次只思考不行动，已提醒`,
    text: `你已连续 ${calls} 次只有思考而没有输出。请现在行动：调用工具或给出答案。`,
  }),
  continuation: {
    summary: '工具调用丢失，已续跑',
    text: '继续。你的上一条回复没有执行任何工具。如果需要调用工具，请现在调用；否则请给出完整答案。',
  },
  loopStop: (limit, value) =>
    `模型反复陷入重复，stream-guard 已终止本回合（${limit}: ${value}）。` +
    '请换一种说法或更换模型；如果确实需要重复内容，请输入 /guard off 后重试。',
  stallStop: (limit, value) =>
    `模型一直只思考不行动，stream-guard 已终止本回合（${limit}: ${value}）。请拆分任务、降低推理强度或更换模型。`,
  leakStop: (limit, value) =>
    `模型的工具调用反复以文本形式返回，未能执行，stream-guard 已终止本回合（${limit}: ${value}）。` +
    '请重试、更换服务商，或开启 dsml.recover。',
  failed: (cause) => `stream-guard 出错，本次回复已原样放行。请反馈此问题：${cause}`,
  inert: (cause) => `stream-guard 无法在此环境运行，回复将原样放行。${cause}`,
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error))

module.exports = { WORDS: { en: ENGLISH, zh: CHINESE }, messageOf }
