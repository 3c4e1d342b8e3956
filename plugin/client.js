// The settings card. DSH serves this file to the browser as one classic script, which can require nothing of ours,
// so the ranges of lib/options.json stand here again; __test__/settings/card.test.mjs keeps the two equal.

/**
 * @typedef {{ path: string } & ({ type: 'boolean' | 'string' | 'strings' } | { type: 'choice', choices: string[] }
 *   | { type: 'integer' | 'number', min: number, max: number })} Field
 * @typedef {{ op: 'set' | 'unset', path: string[], value?: unknown }} Edit
 * @typedef {{ status: string, writable: boolean, value?: object, base?: object, user?: Record<string, any> }} Snapshot
 * @typedef {(key: string, parameters?: Record<string, unknown>) => string} Translate
 *
 * @typedef {object} Form The host's handle on our settings.
 * @property {() => Snapshot} getSnapshot
 * @property {(listener: () => void) => () => void} subscribe
 * @property {(key: string, value: unknown) => Promise<unknown>} set
 * @property {(key: string) => Promise<unknown>} unset
 * @property {(edits: Edit[]) => Promise<boolean | undefined>} [mutate]
 */

Reflect.get(window, '__ModuleLoader__').load({
  id: 'dsh-stream-guard',
  /** @param {(name: 'react') => typeof import('react')} hostModule */
  factory(hostModule) {
    const { createElement: h, useCallback, useId, useState, useSyncExternalStore } = hostModule('react')
    const NAMESPACE = 'stream-guard'

    /** @type {Field[]} */
    const EVERYDAY = [
      { path: 'enabled', type: 'boolean' },
      { path: 'mode', type: 'choice', choices: ['rescue', 'cut', 'observe'] },
      { path: 'repeater.windowSize', type: 'integer', min: 2, max: 1000 },
      { path: 'repeater.threshold', type: 'integer', min: 2, max: 1000 },
      { path: 'repeater.similarity', type: 'number', min: 50, max: 100 },
      { path: 'hardStop', type: 'integer', min: 0, max: 1000 },
      { path: 'maxConsecutiveRescues', type: 'integer', min: 0, max: 100 },
      { path: 'dsml.enabled', type: 'boolean' },
      { path: 'dsml.sanitize', type: 'boolean' },
      { path: 'dsml.autoContinue', type: 'boolean' },
    ]
    /** @type {Field[]} */
    const ADVANCED = [
      { path: 'language', type: 'choice', choices: ['auto', 'zh', 'en'] },
      { path: 'watch', type: 'choice', choices: ['both', 'reasoning', 'text'] },
      { path: 'marker', type: 'boolean' },
      { path: 'incidentLog', type: 'boolean' },
      { path: 'maxContinuationsPerTurn', type: 'integer', min: 0, max: 1000 },
      { path: 'stallCalls', type: 'integer', min: 0, max: 100 },
      { path: 'stallMinReasoningChars', type: 'integer', min: 0, max: 1000000 },
      { path: 'retryTemperature', type: 'number', min: 0, max: 2 },
      { path: 'retryReasoningEffort', type: 'string' },
      { path: 'retryRequests', type: 'integer', min: 0, max: 100 },
      { path: 'repeater.enabled', type: 'boolean' },
      { path: 'detector.enabled', type: 'boolean' },
      { path: 'detector.poolWindow', type: 'integer', min: 6, max: 1000 },
      { path: 'detector.poolMinCoverage', type: 'number', min: 0.1, max: 1 },
      { path: 'detector.cycleMinChars', type: 'integer', min: 32, max: 1000000 },
      { path: 'dsml.recover', type: 'boolean' },
      { path: 'dsml.continueText', type: 'string' },
      { path: 'dsml.maxConsecutive', type: 'integer', min: 1, max: 100 },
      { path: 'dsml.tailCloseMinChars', type: 'integer', min: 0, max: 1000000 },
      { path: 'dsml.retryCodes', type: 'strings' },
      { path: 'dsml.neverCodes', type: 'strings' },
    ]
    const FIELDS = [...EVERYDAY, ...ADVANCED]

    // A text, or a label and its hint.
    const ENGLISH = {
      title: ['Stream guard', 'Cuts loops and leaked DSML markup, then carries on.'],
      enabled: ['Guard responses', 'Type /guard off in a chat to pause it for that session alone.'],
      mode: ['Mode', 'Observe records what it finds and changes nothing.'],
      'repeater.windowSize': ['Window (lines)', 'How many recent lines are compared.'],
      'repeater.threshold': ['Threshold (lines)', 'How many near-duplicate lines make a loop.'],
      'repeater.similarity': ['Similarity (%)', 'The share of characters that duplicates have in common.'],
      hardStop: ['Hard stop', 'End the turn at this many loops in a session; 0 is off.'],
      maxConsecutiveRescues: ['Rescue limit', 'Rescues in a row before the turn is ended.'],
      'dsml.enabled': ['Handle DSML leaks', 'Looks for leaked tool calls, and retries failed requests.'],
      'dsml.sanitize': ['Remove leaked markup', 'Code and quotations are left alone.'],
      'dsml.autoContinue': ['Continue automatically', 'After a lost tool call or a failed request.'],
      language: ['Language of notices', 'Automatic follows DSH, then the language that you write in.'],
      watch: ['Look for loops in', 'Leaked markup is looked for everywhere.'],
      marker: ['Mark each cut', 'Leaves one line where text was cut.'],
      incidentLog: ['Keep an incident log', 'Saves removed text on the computer that runs DSH.'],
      maxContinuationsPerTurn: ['Continuations per turn', 'Rescues, continuations and retries together.'],
      stallCalls: ['Stalled calls', 'Reasoning-only calls in a row before a nudge; 0 is off.'],
      stallMinReasoningChars: ['Stall length (characters)', 'Shorter reasoning is no stall.'],
      retryTemperature: ['Temperature after a rescue', 'From 0 to 2. Blank leaves it unchanged.'],
      retryReasoningEffort: ['Reasoning effort after a rescue', 'Skipped if the model does not offer it.'],
      retryRequests: ['Requests with those two values', 'Then the earlier values return.'],
      'repeater.enabled': ['Find near-duplicate lines', 'Uses the window, threshold and similarity.'],
      'detector.enabled': ['Find other loops', 'Phrase pools, exact cycles and more, whatever the line breaks.'],
      'detector.poolWindow': ['Pool window (phrases)', 'How many recent phrases are examined.'],
      'detector.poolMinCoverage': ['Pool coverage', 'The share of those phrases that must recur.'],
      'detector.cycleMinChars': ['Cycle length (characters)', 'How much text an exact cycle must cover.'],
      'dsml.recover': ['Run leaked calls', 'Runs a complete leaked call instead of asking for it again.'],
      'dsml.continueText': ['Continue with', 'Blank uses the built-in text.'],
      'dsml.maxConsecutive': ['Continuation limit', 'Continuations or retries in a row.'],
      'dsml.tailCloseMinChars': ['Short answer (characters)', 'Below this, leaked closing tags mean a lost call.'],
      'dsml.retryCodes': ['Errors to retry', 'Error codes, separated by commas.'],
      'dsml.neverCodes': ['Errors never to retry', 'These win over the list above.'],
      'mode=rescue': 'Cut and resume',
      'mode=cut': 'Cut only',
      'mode=observe': 'Observe',
      'language=auto': 'Automatic',
      'language=zh': '中文',
      'language=en': 'English',
      'watch=both': 'Everything',
      'watch=reasoning': 'Reasoning',
      'watch=text': 'Text',
      advanced: 'Advanced',
      apply: 'Apply',
      restore: 'Restore defaults',
      unsaved: 'Unsaved',
      saved: 'Saved. In force from the next request.',
      failed: 'DSH did not save this. Check that it is running, then try again.',
      invalid: 'Correct first: {fields}',
      readOnly: 'These settings are read-only here.',
      unavailable: 'The settings are not available. Check that the plugin is switched on.',
      integer: 'Enter a whole number from {min} to {max}.',
      number: 'Enter a number from {min} to {max}.',
      pastWindow: 'The threshold cannot be reached in a window of {size} lines.',
    }
    /** @type {typeof ENGLISH} */
    const CHINESE = {
      title: ['输出守卫', '切断复读循环，清除泄漏的 DSML 标记，并让回合继续。'],
      enabled: ['启用守卫', '在对话中输入 /guard off，可只在该会话暂停。'],
      mode: ['模式', '“仅观察”只记录发现，不作任何改动。'],
      'repeater.windowSize': ['检测窗口（行）', '比较最近多少行。'],
      'repeater.threshold': ['触发阈值（行）', '出现多少行近似重复即算循环。'],
      'repeater.similarity': ['相似度（%）', '两行共有的字符达到此比例即算重复。'],
      hardStop: ['硬停次数', '同一会话出现这么多次循环即终止回合；0 为关闭。'],
      maxConsecutiveRescues: ['连续救援上限', '连续救援超过此次数即终止回合。'],
      'dsml.enabled': ['处理 DSML 泄漏', '查找泄漏的工具调用，并重试失败的请求。'],
      'dsml.sanitize': ['清除泄漏的标记', '代码和引用保持原样。'],
      'dsml.autoContinue': ['自动续跑', '用于工具调用丢失或请求失败之后。'],
      language: ['提示语言', '“自动”先跟随 DSH，其次跟随你输入的语言。'],
      watch: ['循环检测范围', '不影响对泄漏标记的检测。'],
      marker: ['标注切断处', '在删去文字的位置留一行说明。'],
      incidentLog: ['记录事件日志', '把删去的文字保存在运行 DSH 的电脑上。'],
      maxContinuationsPerTurn: ['每回合续跑上限', '救援、续跑与重试合计。'],
      stallCalls: ['空转次数', '连续这么多次只思考不产出即提醒模型；0 为关闭。'],
      stallMinReasoningChars: ['空转长度（字符）', '更短的思考不算空转。'],
      retryTemperature: ['救援后的温度', '0 到 2；留空则不改。'],
      retryReasoningEffort: ['救援后的推理强度', '模型不支持时自动跳过。'],
      retryRequests: ['使用以上两项的请求数', '之后恢复原值。'],
      'repeater.enabled': ['检测近似重复行', '使用检测窗口、触发阈值与相似度。'],
      'detector.enabled': ['检测其他循环', '短句轮转、逐字周期等，与换行无关。'],
      'detector.poolWindow': ['短句窗口（句）', '检查最近多少个短句。'],
      'detector.poolMinCoverage': ['短句覆盖率', '其中反复出现的短句须达到的比例。'],
      'detector.cycleMinChars': ['周期长度（字符）', '逐字重复至少须覆盖多少字符。'],
      'dsml.recover': ['执行泄漏的调用', '直接执行完整的泄漏调用，而不是让模型重发。'],
      'dsml.continueText': ['续跑用语', '留空则使用内置用语。'],
      'dsml.maxConsecutive': ['续跑与重试上限', '最多连续续跑或重试几次。'],
      'dsml.tailCloseMinChars': ['短回答（字符）', '回答短于此值且泄漏了闭合标签，即视为调用丢失。'],
      'dsml.retryCodes': ['重试的错误', '错误码，以逗号分隔。'],
      'dsml.neverCodes': ['永不重试的错误', '优先于上一项。'],
      'mode=rescue': '切断并续跑',
      'mode=cut': '仅切断',
      'mode=observe': '仅观察',
      'language=auto': '自动',
      'language=zh': '中文',
      'language=en': 'English',
      'watch=both': '思考与正文',
      'watch=reasoning': '思考',
      'watch=text': '正文',
      advanced: '高级',
      apply: '应用',
      restore: '恢复默认',
      unsaved: '未保存',
      saved: '已保存，从下一次请求起生效。',
      failed: 'DSH 未能保存。请确认它仍在运行，然后重试。',
      invalid: '请先修正：{fields}',
      readOnly: '此处的设置为只读。',
      unavailable: '暂时无法读取设置。请确认插件已开启。',
      integer: '请填写 {min} 到 {max} 之间的整数。',
      number: '请填写 {min} 到 {max} 之间的数。',
      pastWindow: '窗口只有 {size} 行，永远达不到此阈值。',
    }

    // The colours are the host's, so both themes follow it.
    const STYLE = `
      .dsg { --line: var(--dsw-alias-border-l2); --ink: var(--dsw-alias-label-primary);
        --faint: var(--dsw-alias-label-tertiary); --paper: var(--dsw-alias-bg-layer-3);
        --alarm: var(--dsw-alias-state-error-primary); color: var(--ink); font-size: 13px; line-height: 1.5 }
      .dsg :where(button, input, select, textarea) { font: inherit; color: inherit; box-sizing: border-box; margin: 0 }
      .dsg :where(button, summary, select, [role=switch]) { cursor: pointer }
      .dsg :focus-visible { outline: 2px solid var(--dsw-alias-brand-primary); outline-offset: -1px }
      .dsg :where(button, input, select, textarea):disabled { opacity: .4; cursor: default }
      .dsg fieldset { border: 0; margin: 0; padding: 0; min-width: 0 }
      li.dsg { list-style: none; border: 1px solid var(--line); border-radius: 12px; background: var(--paper) }
      li.dsg:hover, li.dsg[data-open=true] { border-color: var(--dsw-alias-label-dimmed) }
      li.dsg[data-open=true] { background: var(--dsw-alias-bg-layer-2) }
      li.dsg form { margin: 0 16px; border-top: 1px solid var(--line) }
      .dsg-head { display: flex; align-items: center; gap: 12px; width: 100%; padding: 14px 16px; border: 0;
        border-radius: 12px; background: none; text-align: left }
      .dsg-head strong { font-size: 15px; font-weight: 600; line-height: 1.4; margin-bottom: 4px }
      .dsg-head svg { color: var(--faint); flex: none; transition: transform .16s }
      .dsg-head[aria-expanded=true] svg { transform: rotate(180deg) }
      .dsg-text { display: flex; flex-direction: column; flex: 1; min-width: 0 }
      .dsg-faint { color: var(--faint) }
      .dsg-badge { padding: 1px 8px; border-radius: 999px; font-size: 11px; white-space: nowrap;
        color: var(--dsw-alias-label-secondary); background: var(--dsw-alias-bg-module-platform) }
      .dsg-row { display: flex; align-items: center; gap: 6px 16px; padding: 9px 0; border-bottom: 1px solid var(--line) }
      .dsg-row[data-type=strings] { flex-direction: column; align-items: stretch }
      .dsg label, .dsg summary { font-weight: 500 }
      .dsg summary { padding: 12px 0; border-bottom: 1px solid var(--line) }
      .dsg-note { font-size: 12px; color: var(--faint) }
      .dsg-note[data-alarm=true] { color: var(--alarm) }
      .dsg-input { width: 160px; height: 34px; padding: 0 12px; flex: none; border: 1px solid var(--line);
        border-radius: 8px; background: var(--paper) }
      select.dsg-input { padding: 0 8px }
      textarea.dsg-input { width: 100%; height: 74px; padding: 6px 12px; resize: vertical }
      .dsg-input[aria-invalid=true] { border-color: var(--alarm); outline-color: var(--alarm) }
      .dsg [role=switch] { appearance: none; width: 36px; height: 20px; padding: 2px; flex: none; border-radius: 10px;
        background: var(--dsw-alias-label-dimmed); outline-offset: 2px }
      .dsg [role=switch]::before { content: ''; display: block; width: 16px; height: 16px; border-radius: 50%;
        background: var(--paper); transition: transform .16s }
      .dsg [role=switch]:checked { background: var(--ink) }
      .dsg [role=switch]:checked::before { transform: translateX(16px) }
      .dsg-foot { display: flex; align-items: center; gap: 8px; padding: 12px 0 }
      .dsg-foot .dsg-note { flex: 1 }
      .dsg-foot button { padding: 5px 14px; flex: none; border: 1px solid var(--line); border-radius: 8px; background: none }
      .dsg-foot [type=submit] { border-color: transparent; background: var(--ink); color: var(--paper) }`

    /** @type {(values: any, path: string[]) => any} */
    const at = (values, path) => path.reduce((value, key) => value?.[key], values)
    /** @type {(a: unknown, b: unknown) => boolean} */
    const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)
    /** @type {(value: unknown) => string} */
    const toText = (value) => (Array.isArray(value) ? value.join(', ') : String(value ?? ''))

    /**
     * What a control's text means: undefined when blank, NaN when it is no allowed number.
     * @param {Field} field
     * @param {string} text
     */
    function parse(field, text) {
      if (field.type === 'boolean') return text === 'true'
      // A Chinese input method types full-width digits and punctuation.
      const plain = text.normalize('NFKC').replaceAll('。', '.').trim()
      if (field.type === 'strings') return plain.split(/[\s,;、]+/).filter(Boolean)
      if (!plain) return undefined
      if (!('min' in field)) return text.trim()
      const number = /^[\d.]+$/.test(plain) ? Number(plain) : Number.NaN
      const allowed = number >= field.min && number <= field.max && (field.type === 'number' || number % 1 === 0)
      return allowed ? number : Number.NaN
    }

    /**
     * The edits that the drafts ask for, and what is wrong with them. A value that is blank, or equal to the one
     * beneath it, is unset, so that it follows cordis.patch.yml and later defaults again.
     * @param {Record<string, string>} drafts
     * @param {Snapshot} snapshot
     * @param {Translate} t
     */
    function review(drafts, { value: current, base }, t) {
      /** @type {Edit[]} */
      const edits = []
      /** @type {Record<string, string>} */
      const errors = {}
      /** @type {Record<string, any>} */
      const next = {}
      for (const field of FIELDS) {
        const path = field.path.split('.')
        const value = field.path in drafts ? (parse(field, drafts[field.path]) ?? at(base, path)) : at(current, path)
        next[field.path] = value
        if (Number.isNaN(value)) errors[field.path] = t(field.type, field)
        else if (same(value, at(current, path))) continue
        else edits.push(same(value, at(base, path)) ? { op: 'unset', path } : { op: 'set', path, value })
      }
      const size = next['repeater.windowSize']
      if (next['repeater.threshold'] > size && edits.some(({ path }) => path[0] === 'repeater')) {
        errors['repeater.threshold'] = t('pastWindow', { size })
      }
      return { edits, errors }
    }

    /**
     * Resolves to whether the host took the edits. Old hosts write one top-level key at a time and report nothing.
     * @param {Form} form
     * @param {Edit[]} edits
     */
    async function save(form, edits) {
      const stored = () => form.getSnapshot().user
      const took = () => edits.every(({ path, value }) => same(at(stored(), path), value))
      if (form.mutate) return (await form.mutate(edits)) ?? took()
      for (const { path, value } of edits) {
        const [key, member] = path
        const whole = member ? JSON.parse(JSON.stringify({ ...stored()?.[key], [member]: value })) : value
        await (whole === undefined || same(whole, {}) ? form.unset(key) : form.set(key, whole))
      }
      return took()
    }

    /**
     * @param {{ field: Field, text: string, fallback: string, error?: string, t: Translate,
     *   onEdit(text: string): void }} props
     */
    function Row({ field, text, fallback, error, t, onEdit }) {
      const id = useId()
      const common = { id, name: field.path, 'aria-describedby': `${id}-note` }
      /** @param {{ target: { value: string } }} event */
      const onChange = (event) => onEdit(event.target.value)
      const input = { ...common, className: 'dsg-input', value: text, onChange }

      function control() {
        if (field.type === 'boolean') {
          const checked = text === 'true'
          return h('input', {
            ...common,
            type: 'checkbox',
            role: 'switch',
            checked,
            onChange: () => onEdit(`${!checked}`),
          })
        }
        if (field.type === 'choice') {
          const option = (/** @type {string} */ value) =>
            h('option', { key: value, value }, t(`${field.path}=${value}`))
          return h('select', input, field.choices.map(option))
        }
        if (field.type === 'strings') return h('textarea', { ...input, spellCheck: false })
        return h('input', { ...input, placeholder: fallback, autoComplete: 'off', 'aria-invalid': !!error })
      }

      const note = h(
        'span',
        { id: `${id}-note`, className: 'dsg-note', 'data-alarm': !!error },
        error ?? t(`${field.path}.hint`),
      )
      const label = h('div', { className: 'dsg-text' }, h('label', { htmlFor: id }, t(field.path)), note)
      return h('div', { className: 'dsg-row', 'data-type': field.type }, label, control())
    }

    /** @param {{ open: boolean, unsaved: boolean, t: Translate, onClick(): void }} props */
    function Header({ open, unsaved, t, onClick }) {
      const summary = h('span', { className: 'dsg-faint' }, t('title.hint'))
      const chevron = h('path', { d: 'M3 5.3l4 4 4-4', fill: 'none', stroke: 'currentColor', strokeWidth: 1.2 })
      return h(
        'button',
        { type: 'button', className: 'dsg-head', 'aria-expanded': open, onClick },
        h('span', { className: 'dsg-text' }, h('strong', null, t('title')), summary),
        unsaved && h('span', { className: 'dsg-badge' }, t('unsaved')),
        h('svg', { width: 14, height: 14, 'aria-hidden': true }, chevron),
      )
    }

    /**
     * In a list of cards it has a header and starts folded. On a page of its own, the host has drawn the title.
     * @param {{ guardForm: Form, t: Translate, view?: string }} props `form` is a name that the host fills
     */
    function Card({ guardForm: form, t, view }) {
      const subscribe = useCallback((/** @type {() => void} */ listener) => form.subscribe(listener), [form])
      const snapshot = useSyncExternalStore(subscribe, () => form.getSnapshot())
      const [open, setOpen] = useState(false)
      const [drafts, setDrafts] = useState(/** @type {Record<string, string>} */ ({}))
      const [progress, setProgress] = useState(/** @type {'' | 'saving' | 'saved' | 'failed'} */ (''))
      const { edits, errors } = review(drafts, snapshot, t)
      const invalid = Object.keys(errors)

      /** @param {Edit[]} wanted */
      async function commit(wanted) {
        setProgress('saving')
        const saved = wanted.length === 0 || (await save(form, wanted).catch(() => false))
        if (saved) setDrafts({})
        setProgress(saved ? 'saved' : 'failed')
      }

      /** @param {Field} field */
      function row(field) {
        const { path } = field
        const [text, fallback] = [snapshot.value, snapshot.base].map((values) => toText(at(values, path.split('.'))))
        /** @param {string} draft */
        function onEdit(draft) {
          setDrafts((earlier) => ({ ...earlier, [path]: draft }))
          setProgress('')
        }
        return h(Row, { key: path, field, text: drafts[path] ?? text, fallback, error: errors[path], t, onEdit })
      }

      function status() {
        if (!snapshot.writable) return t('readOnly')
        if (invalid.length > 0) return t('invalid', { fields: invalid.map((path) => t(path)).join(', ') })
        return progress === 'saved' || progress === 'failed' ? t(progress) : ''
      }

      function body() {
        if (snapshot.status === 'loading') return null
        if (snapshot.status !== 'ready') return h('form', null, h('p', { className: 'dsg-note' }, t('unavailable')))
        const restore = () => commit(Object.keys(snapshot.user ?? {}).map((key) => ({ op: 'unset', path: [key] })))
        /** @param {{ preventDefault(): void }} event */
        function onSubmit(event) {
          event.preventDefault()
          return commit(edits)
        }
        const alarm = invalid.length > 0 || progress === 'failed'
        const footer = h(
          'div',
          { className: 'dsg-foot' },
          h('span', { className: 'dsg-note', role: 'status', 'data-alarm': alarm }, status()),
          h('button', { type: 'button', onClick: restore }, t('restore')),
          h('button', { type: 'submit', disabled: edits.length === 0 || invalid.length > 0 }, t('apply')),
        )
        const advanced = h('details', null, h('summary', null, t('advanced')), ADVANCED.map(row))
        const disabled = !snapshot.writable || progress === 'saving'
        return h('form', { onSubmit }, h('fieldset', { disabled }, EVERYDAY.map(row), advanced, footer))
      }

      const style = h('style', null, STYLE)
      if (view === 'page') return h('div', { className: 'dsg' }, style, body())
      const header = h(Header, { open, unsaved: edits.length + invalid.length > 0, t, onClick: () => setOpen(!open) })
      return h('li', { className: 'dsg', 'data-open': open }, style, header, open && body())
    }

    /** @param {typeof ENGLISH} words */
    function dictionary(words) {
      const entries = Object.entries(words).flatMap(([key, texts]) =>
        [texts].flat().map((text, index) => [index === 0 ? key : `${key}.hint`, text]),
      )
      return Object.fromEntries(entries)
    }

    /**
     * Each host declares one of the two slots and provides one of the two services; the other never comes.
     * @param {import('@deepseek-ai/cordis').Context} ctx
     */
    function apply(ctx) {
      ctx.effect(() => ctx.get('locale').register(NAMESPACE, { en: dictionary(ENGLISH), zh: dictionary(CHINESE) }))

      /** @type {(scoped: typeof ctx, form: Form) => void} */
      function mount(scoped, form) {
        const slots = scoped.get('slots')
        const keys = { 'settings.plugin.item': NAMESPACE, 'plugins.bundle.config': 'dsh-stream-guard' }
        for (const [name, key] of Object.entries(keys)) {
          slots.inject(name, () =>
            slots.register({ name, key, locale: NAMESPACE, inject: () => ({ guardForm: form }) }, Card),
          )
        }
      }
      ctx.inject(['settingsScope'], (scoped) =>
        mount(scoped, scoped.get('settingsScope').bind({ namespace: NAMESPACE })),
      )
      ctx.inject(['configForms'], (scoped) => mount(scoped, scoped.get('configForms').get(NAMESPACE)))
    }

    return { name: NAMESPACE, inject: ['slots', 'locale'], apply, fields: FIELDS }
  },
})
