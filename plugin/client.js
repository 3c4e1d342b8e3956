// Generated from client/ by `node scripts/generate.mjs`. Do not edit.
window.__ModuleLoader__.load({id:'dsh-stream-guard',factory(require){const module={};
"use strict";var Xe=Object.create;var B=Object.defineProperty;var Ze=Object.getOwnPropertyDescriptor;var Re=Object.getOwnPropertyNames;var et=Object.getPrototypeOf,tt=Object.prototype.hasOwnProperty;var ye=(e,n)=>()=>{try{return n||e((n={exports:{}}).exports,n),n.exports}catch(t){throw n=0,t}},nt=(e,n)=>{for(var t in n)B(e,t,{get:n[t],enumerable:!0})},ve=(e,n,t,o)=>{
if(n&&typeof n=="object"||typeof n=="function")for(let r of Re(n))!tt.call(e,r)&&r!==t&&B(e,r,{get:()=>n[r],enumerable:!(o=Ze(n,r))||o.enumerable});return e};var b=(e,n,t)=>(t=e!=null?Xe(et(e)):{},ve(n||!e||!e.__esModule?B(t,"default",{value:e,enumerable:!0}):t,e)),ot=e=>ve(B({},"__esModule",{value:!0}),e);var W=ye((qt,Se)=>{"use strict";var be=["loop","leak","unfinished","call","error","other"],we={loop:["cycle","phrase-pool","counter","drift","near-duplicate","w\
ord-salad","markup-flood"],leak:["dsml","thinking-tags"],unfinished:["blank","announced","token-limit","stall","stuck"],call:["arguments","call-flood","call-not\
-json"],error:["error"],other:["summary","title","guard-failure"]},ke=e=>e.split(":")[0],rt=e=>be.find(n=>we[n].includes(ke(e)))??"other",at=({leftInPlace:e,action:n})=>!!e||
["observed","passed"].includes(n),st=({rule:e,action:n})=>n==="stopped"&&/^(summary|title):/.test(e)?"discarded":n,it={observed:"observed",cut:"cut",resumed:"cu\
t and resumed",stopped:"turn stopped",removed:"markup removed",continued:"continued",recovered:"call recovered",retried:"retried",nudged:"nudged",passed:"let th\
rough",refused:"call refused",moved:"moved to reasoning",unfinished:"left unfinished",redone:"asked for again",discarded:"discarded"},lt={observed:"仅记录",cut:"\
已切断",resumed:"已切断并续跑",stopped:"已终止回合",removed:"已清除标记",continued:"已续跑",recovered:"已恢复调用",retried:"已重试",
nudged:"已提醒",passed:"已放行",refused:"已拦下调用",moved:"已移入思考",unfinished:"未能完成",redone:"已重新生成",discarded:"已弃用"},
dt={en:it,zh:lt};Se.exports={ACTIONS:dt,FAMILIES:we,KINDS:be,actionOf:st,familyOf:ke,kindOf:rt,wasLeftInPlace:at}});var je=ye((fn,$e)=>{"use strict";var gt={en:{off:"The guard is off until this is corrected.",skipped:"The guard runs without that file until it is corrected and\
 DSH is restarted.",replaced:"The guard runs with that option's default until this is corrected."},zh:{off:"修正之前，守卫不会工作。",skipped:"修正并重启\
 DSH 之前，守卫不使用该文件中的设置。",replaced:"修正之前，守卫使用该项的默认值。"}};function yt({file:e,message:n,stopsGuard:t,
skipsFile:o},r){let{off:a,skipped:i,replaced:s}=gt[r];return t?`${e}: ${n}. ${a}`:`${e}: ${n}. ${o?i:s}`}$e.exports={describeFault:yt}});var Wt={};nt(Wt,{apply:()=>Pt,inject:()=>$t,name:()=>E});module.exports=ot(Wt);var y=b(require("react"));var m=b(require("react"));var h=b(require("react")),L=b(W());var I=require("react");function K(e){let n=new Set,t=()=>e;function o(r){return n.add(r),()=>{n.delete(r)}}return{get:t,useValue:()=>(0,I.useSyncExternalStore)(
o,t),set(r){e=r;for(let a of n)a()}}}function M(e){let[n,t]=(0,I.useState)({});return(0,I.useEffect)(()=>{let o=!0;return e().then(r=>o&&t({value:r}),r=>o&&t({error:r})),
()=>{o=!1}},[e]),n}var oe=b(W(),1);var Ne={tag:"en",title:["Stream guard","Cuts loops and leaked DSML markup, then carries on."],enabled:["Guard responses","Type /guard off in a chat to pause it \
for that session alone."],mode:["Mode","Observe records what it finds and changes nothing."],"repeater.windowSize":["Window (lines)","How many recent lines are \
compared; at least the threshold."],"repeater.threshold":["Threshold (lines)","How many near-duplicate lines make a loop."],"repeater.similarity":["Similarity (\
%)","The share of characters that duplicates have in common."],hardStop:["Hard stop","End the turn at this many loops in a session; 0 is off."],maxConsecutiveRescues:[
"Rescue limit","Rescues in a row before the turn is ended."],"dsml.enabled":["Leaked markup","Tool calls that come out as DSML text."],"dsml.sanitize":["Remove \
leaked markup","Code and quotations are left alone."],"dsml.autoContinue":["Continue automatically","After a lost call, an early stop or a failed request."],language:[
"Language of notices","Automatic follows DSH, then the language that you write in."],watch:["Look for loops in","Leaked markup is looked for everywhere."],marker:[
"Mark each cut","Leaves one line where text was cut."],incidentLog:["Keep an incident log","Saves removed text on the computer that runs DSH."],maxContinuationsPerTurn:[
"Continuations per turn","Rescues, continuations and retries together."],stallCalls:["Stalled calls","Reasoning-only calls in a row before a nudge; 0 is off."],
stallMinReasoningChars:["Stall length (characters)","Shorter reasoning is no stall."],retryTemperature:["Temperature after a rescue","From 0 to 2. Blank leaves \
it unchanged."],retryReasoningEffort:["Reasoning effort after a rescue","Skipped if the model does not offer it."],retryRequests:["Requests with those two value\
s","Then the earlier values return."],"repeater.enabled":["Find near-duplicate lines","Uses the window, threshold and similarity."],"detector.enabled":["Find ot\
her loops","Phrase pools, exact cycles and more, whatever the line breaks."],"detector.poolWindow":["Pool window (phrases)","How many recent phrases are examine\
d."],"detector.poolMinCoverage":["Pool coverage","The share of those phrases that must recur."],"detector.cycleMinChars":["Cycle length (characters)","How much \
text an exact cycle must cover."],"dsml.recover":["Run leaked calls","Runs a complete leaked call instead of asking for it again."],"dsml.continueText":["Contin\
ue with","Blank uses the built-in text."],"dsml.maxConsecutive":["Continuation limit","Continuations or retries in a row."],"dsml.tailCloseMinChars":["Short ans\
wer (characters)","Below this, leaked closing tags mean a lost call."],"dsml.retryCodes":["Errors to retry","Error codes, separated by commas."],"dsml.neverCode\
s":["Errors never to retry","These win over the list above."],loops:["Loops","Text that keeps repeating itself."],"dsml.thinkingTags":["Thinking in the answer",
"A leading <thinking> block moves to the reasoning."],"unfinished.enabled":["Unfinished replies","Blank, only announced, or at the token limit."],"toolCalls.ena\
bled":["Broken tool calls","Arguments that loop or end in markup do not run."],"stuck.enabled":["Stuck tasks","Step after step that brings nothing new."],"compa\
ction.enabled":["Summaries and titles","Checked before they are kept."],"stuck.stopAfter":["Stuck steps before a stop","Steps with nothing new; 0 only nudges."],
"mode=rescue":"Cut and resume","mode=cut":"Cut only","mode=observe":"Observe","language=auto":"Automatic","language=zh":"中文","language=en":"English","watch=\
both":"Everything","watch=reasoning":"Reasoning","watch=text":"Text",advanced:"Advanced",apply:"Apply",restore:"Restore defaults",unsaved:"Unsaved",saved:"Saved\
. In force from the next request.",failed:"DSH did not save this. Check that it is running, then try again.",invalid:"Correct first: {fields}",readOnly:"These s\
ettings are read-only here.",unavailable:"The settings are not available. Check that the plugin is switched on.",integer:"Enter a whole number from {min} to {ma\
x}.",number:"Enter a number from {min} to {max}.",handled:"What it handles","group.general":"General","group.loops":"Finding loops","group.leaks":"Leaked markup\
 and failed requests","group.limits":"Rescues and limits",discard:"Discard",pending:"Not saved yet.",saving:"Saving…",restoring:"The defaults are filled in. A\
pply saves them.",restored:"These are the defaults already.","failed.refused":"DSH did not save this. Check that {file} is valid YAML and can be written.",needsDsml:"\
Has no effect while Leaked markup is off.",notSaved:"Not saved: {reason}",unreachable:"The incident log cannot be read: {reason}","health.binary":"The guard can\
not run. {reason}","health.unreadable":"DSH cannot read {file}: {message}. Nothing can be saved until that is corrected.","health.home":"The stream-guard row in\
 {source} overrides this page. Change the settings there, or remove that row.","health.overlay":"DSH was started with --patch, and the stream-guard row in that \
file overrides this page. Change the settings there.",activity:"Last 30 days","activity.total":"{count} incident|{count} incidents","activity.empty":"Nothing ha\
s needed the guard. What it cuts, removes or retries will appear here, with the text. To see what it would do without changing any reply, set Mode to Observe.",
"activity.guardOff":"The guard is off, so nothing is recorded. Switch it on and set Mode to Observe to see what it would do.","activity.logOff":"The incident lo\
g is off, so new incidents do not appear here. It is switched on under Advanced.","activity.unwritten":"{count} could not be written to the log: {reason}","acti\
vity.models":"By model","activity.latest":"Latest","activity.file":"Incident log: {file}",refresh:"Refresh",today:"Today",unknownModel:"Unknown model",showLatest:"\
Show the latest {count}",showFewer:"Show fewer","kind.loop":"Loops","kind.leak":"Leaked markup","kind.unfinished":"Unfinished or stuck","kind.call":"Broken call\
s","kind.error":"Failed requests","kind.other":"Other",did:"Stream guard: {deeds}","did.cut":"cut {count} loop|cut {count} loops","did.removed":"removed leaked \
markup|removed leaked markup {count} times","did.lostCall":"asked again for {count} lost call|asked again for {count} lost calls","did.continued":"continued {co\
unt} unfinished reply|continued {count} unfinished replies","did.recovered":"ran {count} leaked call|ran {count} leaked calls","did.refused":"refused {count} ca\
ll|refused {count} calls","did.nudged":"nudged the model|nudged the model {count} times","did.retried":"retried a failed request|retried a failed request {count\
} times","did.moved":"moved thinking out of the answer|moved thinking out of {count} answers","did.redone":"asked again for a summary or title|asked again for a\
 summary or title {count} times","did.discarded":"discarded a faulty summary or title|discarded {count} faulty summaries or titles","did.observed":"found {count\
} problem and changed nothing|found {count} problems and changed nothing","did.passed":"let {count} problem through|let {count} problems through","did.stopped":"\
stopped this turn","did.unfinished":"the model did not finish this reply","did.subagentEnded":"{count} subagent did not finish|{count} subagents did not finish",
dispute:"This was not a loop","dispute.done":"This repetition is let through for the rest of the session. Ask again to get all of it.","dispute.undo":"Undo",retry:"\
The request failed ({code}). Stream guard is trying again: {attempt}/{attempts}","retry.wait":"· in {seconds} s",inReasoning:"in reasoning",inSubagent:"in a su\
bagent","text.removed":"Removed {count} character:|Removed {count} characters:","text.found":"Found {count} character, and left it in place:|Found {count} chara\
cters, and left them in place:","text.moved":"Moved {count} character:|Moved {count} characters:","text.refused":"What did not run:","text.more":"… and {count} \
more character.|… and {count} more characters.","text.gone":"The text is no longer in the log.","rule.cycle":["Loop","The same text came again and again."],"r\
ule.phrase-pool":["Loop","A few filler phrases kept taking turns."],"rule.counter":["Loop","The same words kept coming, with only a number counting on."],"rule.\
drift":["Loop","The text kept rewording itself and said nothing new."],"rule.near-duplicate":["Loop","Nearly the same line came many times."],"rule.word-salad":[
"Word salad","The text fell apart into unrelated words."],"rule.markup-flood":["Flood of markup","Tool-call tags kept coming, with no answer."],"rule.dsml":["Le\
aked markup","Markup that is meant for DSH came out in the text."],"rule.dsml:invoke-block":["Leaked call","The model wrote a tool call as text, where DSH does \
not run it."],"rule.dsml:truncated":["Leaked call","The text ended in the middle of a tool call."],"rule.dsml:tail-close":["Leaked markup","The text ended in th\
e closing tags of a tool call."],"rule.thinking-tags":["Thinking in the answer","The answer began with a block of thinking."],"rule.blank":["Blank reply","The r\
eply had no answer and no tool call."],"rule.announced":["Action only announced","The model said what it would do, and stopped."],"rule.token-limit":["Token lim\
it","The reply was cut off by the limit on its length."],"rule.stall":["Only reasoning","Several replies in a row held reasoning and nothing else."],"rule.stuck":[
"Stuck","Step after step brought nothing new."],"rule.arguments":["Broken tool call","Its arguments kept repeating themselves."],"rule.arguments:closers":["Brok\
en tool call","One of its values ended in leaked closing tags."],"rule.call-flood":["Flood of tool calls","One reply kept making the same calls."],"rule.call-no\
t-json":["Broken tool call","Its arguments were not valid JSON."],"rule.summary":["Faulty summary","A summary that was to replace the history looped, or held ma\
rkup."],"rule.title":["Faulty title","The session's title looped, or held markup."],"rule.error":["Failed request ({detail})","The request failed, and DSH was n\
ot going to send it again."],"rule.guard-failure":["Fault in the guard","The guard itself failed, so the reply went through as it was."]};var Te={tag:"zh",title:["输出守卫","切断复读循环，清除泄漏的 DSML 标记，并让回合继续。"],enabled:["启用守卫","在对话中输入 /guard off，可只\
在该会话暂停。"],mode:["模式","“仅观察”只记录发现，不作任何改动。"],"repeater.windowSize":["检测窗口（行）","比较最近多少行；小于触发阈值时\
按阈值计。"],"repeater.threshold":["触发阈值（行）","出现多少行近似重复即算循环。"],"repeater.similarity":["相似度（%）","两行共有的字符\
达到此比例即算重复。"],hardStop:["硬停次数","同一会话出现这么多次循环即终止回合；0 为关闭。"],maxConsecutiveRescues:["连续救援上限",
"连续救援超过此次数即终止回合。"],"dsml.enabled":["泄漏的标记","以 DSML 文字形式漏出来的工具调用。"],"dsml.sanitize":["清除泄漏的标记",
"代码和引用保持原样。"],"dsml.autoContinue":["自动续跑","用于调用丢失、提前停下或请求失败之后。"],language:["提示语言","“自动\
”先跟随 DSH，其次跟随你输入的语言。"],watch:["循环检测范围","不影响对泄漏标记的检测。"],marker:["标注切断处","在删去文字的位置留一\
行说明。"],incidentLog:["记录事件日志","把删去的文字保存在运行 DSH 的电脑上。"],maxContinuationsPerTurn:["每回合续跑上限","救援、续\
跑与重试合计。"],stallCalls:["空转次数","连续这么多次只思考不产出即提醒模型；0 为关闭。"],stallMinReasoningChars:["空转长度（字符）",
"更短的思考不算空转。"],retryTemperature:["救援后的温度","0 到 2；留空则不改。"],retryReasoningEffort:["救援后的推理强度","模型不支持\
时自动跳过。"],retryRequests:["使用以上两项的请求数","之后恢复原值。"],"repeater.enabled":["检测近似重复行","使用检测窗口、触发阈值与相似度。"],
"detector.enabled":["检测其他循环","短句轮转、逐字周期等，与换行无关。"],"detector.poolWindow":["短句窗口（句）","检查最近多少个短句。"],
"detector.poolMinCoverage":["短句覆盖率","其中反复出现的短句须达到的比例。"],"detector.cycleMinChars":["周期长度（字符）","逐字重复至少须覆\
盖多少字符。"],"dsml.recover":["执行泄漏的调用","直接执行完整的泄漏调用，而不是让模型重发。"],"dsml.continueText":["续跑用语",
"留空则使用内置用语。"],"dsml.maxConsecutive":["续跑与重试上限","最多连续续跑或重试几次。"],"dsml.tailCloseMinChars":["短回答（字符）",
"回答短于此值且泄漏了闭合标签，即视为调用丢失。"],"dsml.retryCodes":["重试的错误","错误码，以逗号分隔。"],"dsml.neverCodes":[
"永不重试的错误","优先于上一项。"],loops:["复读循环","不断重复自己的文字。"],"dsml.thinkingTags":["混入正文的思考","把开头的 <thi\
nking> 块移回思考区。"],"unfinished.enabled":["没说完的回复","空白回复、只说不做，或达到输出上限。"],"toolCalls.enabled":["损坏的工具调\
用","参数复读或夹带标记的调用不会执行。"],"stuck.enabled":["原地打转的任务","一步接一步，却没有任何新进展。"],"compactio\
n.enabled":["摘要与标题","先检查，再保存。"],"stuck.stopAfter":["打转多少步后终止","没有新进展的步数；0 为只提醒。"],"mode=re\
scue":"切断并续跑","mode=cut":"仅切断","mode=observe":"仅观察","language=auto":"自动","language=zh":"中文","language=en":"English","watch=both":"\
思考与正文","watch=reasoning":"思考","watch=text":"正文",advanced:"高级",apply:"应用",restore:"恢复默认",unsaved:"未保存",saved:"已保存，从下一次请求起\
生效。",failed:"DSH 未能保存。请确认它仍在运行，然后重试。",invalid:"请先修正：{fields}",readOnly:"此处的设置为只读。",unavailable:"\
暂时无法读取设置。请确认插件已开启。",integer:"请填写 {min} 到 {max} 之间的整数。",number:"请填写 {min} 到 {max} 之间的数。",
handled:"处理哪些问题","group.general":"常规","group.loops":"循环检测","group.leaks":"泄漏的标记与失败的请求","group.limits":"救援与上限",
discard:"放弃更改",pending:"尚未保存。",saving:"正在保存…",restoring:"已填入默认值，点击“应用”后才会保存。",restored:"当前已是默认\
值。","failed.refused":"DSH 未能保存。请确认 {file} 是有效的 YAML，并且可以写入。",needsDsml:"“泄漏的标记”关闭时不起作用。",
notSaved:"未保存：{reason}",unreachable:"无法读取事件日志：{reason}","health.binary":"守卫无法运行。{reason}","health.unreadable":"DSH 无法读取 \
{file}：{message}。修正之前无法保存。","health.home":"{source} 中的 stream-guard 行覆盖了本页的设置。请在该文件中修改，或删除该行。",
"health.overlay":"DSH 启动时带有 --patch，该文件中的 stream-guard 行覆盖了本页的设置。请在该文件中修改。",activity:"最近 30 天",
"activity.total":"{count} 起事件","activity.empty":"还没有需要守卫出手的情况。它切断、清除或重试的内容都会连同原文显示在这里。如果只想看看它会做什么而不改动回复，请把模式设为“仅观察”。",
"activity.guardOff":"守卫已关闭，因此没有记录。开启它并把模式设为“仅观察”，即可看看它会做什么。","activity.logOff":"事件日志\
已关闭，新的事件不会显示在这里。可在“高级”中开启。","activity.unwritten":"有 {count} 起未能写入日志：{reason}","activity.mo\
dels":"按模型","activity.latest":"最近的事件","activity.file":"事件日志：{file}",refresh:"刷新",today:"今天",unknownModel:"未知模型",showLatest:"\
显示最近 {count} 起",showFewer:"收起","kind.loop":"复读循环","kind.leak":"泄漏的标记","kind.unfinished":"未完成或打转","kind.call":"损坏的调用",
"kind.error":"失败的请求","kind.other":"其他",did:"输出守卫：{deeds}","did.cut":"切断 {count} 处循环","did.removed":"清除 {count} 处泄漏的标记",
"did.lostCall":"要求重发 {count} 次丢失的调用","did.continued":"续跑 {count} 次没说完的回复","did.recovered":"执行 {count} 次泄漏的调用",
"did.refused":"拦下 {count} 次调用","did.nudged":"提醒模型 {count} 次","did.retried":"重试失败的请求 {count} 次","did.moved":"把 {count} 处思考移出正\
文","did.redone":"重新生成摘要或标题 {count} 次","did.discarded":"弃用 {count} 份有问题的摘要或标题","did.observed":"发现 {count} 处问题，未作改动",
"did.passed":"放行 {count} 处问题","did.stopped":"终止了本回合","did.unfinished":"模型没有完成这次回复","did.subagentEnded":"{count} 个子代理未能\
完成",dispute:"这不是循环","dispute.done":"本会话此后会放行这段重复。再问一次即可得到完整内容。","dispute.undo":"撤销",retry:"\
请求失败（{code}）。输出守卫正在重试：{attempt}/{attempts}","retry.wait":"· {seconds} 秒后",inReasoning:"位于思考",inSubagent:"位于子代理",
"text.removed":"删除了 {count} 个字符：","text.found":"发现 {count} 个字符，未作改动：","text.moved":"移走了 {count} 个字符：","text.re\
fused":"未执行的内容：","text.more":"……其后还有 {count} 个字符。","text.gone":"这段文字已不在日志中。","rule.cycle":["循环","同一段\
文字一遍又一遍地出现。"],"rule.phrase-pool":["循环","几句空话反复轮转。"],"rule.counter":["循环","同样的话不断出现，只有数字在递增。"],
"rule.drift":["循环","文字不断换着说法重复，没有新内容。"],"rule.near-duplicate":["循环","几乎相同的行出现了很多次。"],"rule.w\
ord-salad":["胡言乱语","文字散成了互不相干的词。"],"rule.markup-flood":["标记泛滥","工具调用的标签不断涌出，却没有正文。"],
"rule.dsml":["泄漏的标记","本应交给 DSH 的标记混进了文字。"],"rule.dsml:invoke-block":["泄漏的调用","模型把工具调用写成了文字，DSH 不会执行它。"],
"rule.dsml:truncated":["泄漏的调用","文字在工具调用写到一半时结束了。"],"rule.dsml:tail-close":["泄漏的标记","文字以工具调用的闭合标签结尾。"],
"rule.thinking-tags":["混入正文的思考","正文以一段思考开头。"],"rule.blank":["空白回复","回复里既没有正文，也没有工具调用。"],
"rule.announced":["只说不做","模型说了要做什么，然后就停下了。"],"rule.token-limit":["达到输出上限","回复因长度上限而中断。"],
"rule.stall":["只思考不产出","连续几次回复都只有思考。"],"rule.stuck":["原地打转","一步接一步，却没有任何新进展。"],"rule.a\
rguments":["损坏的工具调用","它的参数不断重复。"],"rule.arguments:closers":["损坏的工具调用","它的某个参数以泄漏的闭合标签结尾。"],
"rule.call-flood":["工具调用泛滥","一次回复里不断发出相同的调用。"],"rule.call-not-json":["损坏的工具调用","它的参数不是有效的 JSON。"],
"rule.summary":["有问题的摘要","用来替换历史记录的摘要陷入循环，或夹带标记。"],"rule.title":["有问题的标题","会话标题陷入循环，或夹带标记。"],
"rule.error":["请求失败（{detail}）","请求失败了，而 DSH 不会再重发。"],"rule.guard-failure":["守卫自身出错","守卫出错了，回复已原样放行。"]};function xe(e,n){let t=Object.entries(e).flatMap(([o,r])=>[r].flat().map((a,i)=>[i===0?o:`${o}.hint`,a]));return Object.fromEntries([...t,...Object.entries(n).map(
([o,r])=>[`action.${o}`,r])])}var re={en:xe(Ne,oe.ACTIONS.en),zh:xe(Te,oe.ACTIONS.zh)},H=e=>Object.hasOwn(re.en,e);function O(e,n,t){let[o,r=o]=e(n,{count:t.toLocaleString(
e("tag"))}).split("|");return t===1?o:r}function ut({incident:e,call:n,t}){let{time:o,session:r,rule:a,removedChars:i}=e,{value:s,error:l}=M((0,h.useCallback)(()=>n("text",{time:o,session:r,rule:a,removedChars:i}),
[n,o,r,a,i])),u=(0,L.wasLeftInPlace)(e)?"found":e.action,d=O(t,H(`text.${u}`)?`text.${u}`:"text.removed",i);return h.default.createElement(h.default.Fragment,null,
h.default.createElement("p",null,d),l&&h.default.createElement("p",{className:"dsg-alarm"},t("unreachable",{reason:l.message})),s===null&&h.default.createElement(
"p",null,t("text.gone")),s&&h.default.createElement("pre",{tabIndex:0},s),s&&s.length<i&&h.default.createElement("p",null,O(t,"text.more",i-s.length)))}function ct({
rule:e},n){let t=[`rule.${e}`,`rule.${(0,L.familyOf)(e)}`].find(H);if(!t)return{title:e};let o=e.slice((0,L.familyOf)(e).length+1);return{title:n(t,{detail:o}),
why:n(`${t}.hint`,{detail:o})}}function V({incident:e,startsOpen:n=!1,aside:t,call:o,t:r,children:a}){let[i,s]=(0,h.useState)(n),{rule:l,kind:u,root:d,sample:g,
attempt:c,attempts:p,removedChars:x}=e,C=(0,L.actionOf)(e),{title:A,why:T}=ct(e,r),P=[H(`action.${C}`)?r(`action.${C}`):C,c&&p&&`${c}/${p}`,u==="reasoning"&&r("\
inReasoning"),d&&r("inSubagent")];return h.default.createElement("details",{className:"dsg-incident",open:i,onToggle:ne=>s(ne.currentTarget.open)},h.default.createElement(
"summary",{className:"dsg-fold"},h.default.createElement("span",null,h.default.createElement("b",null,A)," ",P.filter(Boolean).join(" · ")),t&&h.default.createElement(
"span",{className:"dsg-aside"},t)),i&&h.default.createElement("div",{className:"dsg-incident-body"},h.default.createElement("p",null,T," ",h.default.createElement(
"code",null,l)),g&&!x&&h.default.createElement("pre",null,g),x>0&&h.default.createElement(ut,{incident:e,call:o,t:r}),a))}var k=b(require("react"));var G=b(W(),1),Ce=30;function ae(e=new Date){let n=(t,o)=>new Date(e.getFullYear(),e.getMonth(),e.getDate()-Ce+1+o).getTime();return Array.from({length:Ce+1},n)}
function F(...e){let n=e.flatMap(r=>Object.entries(r)),t=r=>r.reduce((a,[,i])=>a+i,0);return{kinds:G.KINDS.map(r=>({kind:r,count:t(n.filter(([a])=>(0,G.kindOf)(
a)===r))})).filter(({count:r})=>r>0),total:t(n)}}var J=(e,n)=>e.map(({kind:t,count:o})=>`${n(`kind.${t}`)} ${o.toLocaleString(n("tag"))}`).join(" · ");function Ee({days:e,midnights:n,t}){let o=new Intl.DateTimeFormat(
t("tag"),{month:"short",day:"numeric"}),r=e.map((s,l)=>({date:o.format(n[l]),...F(s)})),a=Math.max(...r.map(({total:s})=>s));function i({date:s,kinds:l,total:u}){
if(u===0)return k.default.createElement("div",{key:s,title:s});let d=`${s}: ${J(l,t)}`;return k.default.createElement("div",{key:s,role:"img","aria-label":d,title:d},
l.map(({kind:g,count:c})=>k.default.createElement("i",{key:g,"data-kind":g,style:{height:`${100*c/a}%`}})))}return k.default.createElement("figure",{className:"\
dsg-chart"},k.default.createElement("figcaption",{className:"dsg-legend"},F(...e).kinds.map(s=>k.default.createElement("span",{key:s.kind},k.default.createElement(
"i",{"data-kind":s.kind})," ",J([s],t)))),k.default.createElement("span",{className:"dsg-note"},a.toLocaleString(t("tag"))),k.default.createElement("div",{className:"\
dsg-bars"},r.map(i)),k.default.createElement("div",{className:"dsg-axis dsg-note"},k.default.createElement("span",null,r[0].date),k.default.createElement("span",
null,t("today"))))}var Oe=8;function mt({models:e,t:n}){let t=Object.entries(e).map(([o,r])=>({model:o,...F(r)}));return m.default.createElement("table",{className:"dsg-models"},m.default.
createElement("tbody",null,t.sort((o,r)=>r.total-o.total).map(({model:o,kinds:r,total:a})=>m.default.createElement("tr",{key:o},m.default.createElement("th",{scope:"\
row"},o||n("unknownModel"),m.default.createElement("span",{className:"dsg-note"},J(r,n))),m.default.createElement("td",null,a.toLocaleString(n("tag")))))))}function pt({
latest:e,call:n,t}){let[o,r]=(0,m.useState)(!1),a=new Intl.DateTimeFormat(t("tag"),{month:"short",day:"numeric",hour:"numeric",minute:"numeric"}),i=(s,l)=>m.default.
createElement(V,{key:`${s.time} ${l}`,incident:s,aside:a.format(Date.parse(s.time)||0),call:n,t},m.default.createElement("p",null,[s.model,s.session].filter(Boolean).
join(" · ")));return m.default.createElement("div",{className:"dsg-latest"},e.slice(0,o?void 0:Oe).map(i),e.length>Oe&&m.default.createElement("button",{type:"\
button",className:"dsg-button",onClick:()=>r(!o)},o?t("showFewer"):t("showLatest",{count:e.length})))}function Le({call:e,settings:n,t}){let[o,r]=(0,m.useState)(
ae),{value:a,error:i}=M((0,m.useCallback)(async()=>({midnights:o,...await e("overview",{midnights:o})}),[e,o])),s=a?F(...a.days).total:0;function l(){if(n?.incidentLog===
!1)return t("activity.logOff");if(!(!a||s>0))return t(n?.enabled===!1?"activity.guardOff":"activity.empty")}return m.default.createElement("section",{className:"\
dsg-activity","aria-label":t("activity")},m.default.createElement("header",null,m.default.createElement("h3",null,t("activity")),m.default.createElement("span",
{className:"dsg-faint"},a&&O(t,"activity.total",s)),m.default.createElement("button",{type:"button",className:"dsg-button",onClick:()=>r(ae())},t("refresh"))),i&&
m.default.createElement("p",{className:"dsg-problem"},t("unreachable",{reason:i.message})),a?.log.unwritten&&m.default.createElement("p",{className:"dsg-problem"},
t("activity.unwritten",a.log.unwritten)),l()&&m.default.createElement("p",{className:"dsg-empty"},l()),a&&s>0&&m.default.createElement(m.default.Fragment,null,m.default.
createElement(Ee,{days:a.days,midnights:a.midnights,t}),m.default.createElement("h4",null,t("activity.models")),m.default.createElement(mt,{models:a.models,t}),
m.default.createElement("h4",null,t("activity.latest")),m.default.createElement(pt,{latest:a.latest,call:e,t})),a&&m.default.createElement("p",{className:"dsg-n\
ote"},t("activity.file",a.log)))}var De={enabled:{doc:"The main switch.",type:"boolean",default:!0},mode:{doc:"`rescue` cuts a loop and resumes the turn, `cut` does not resume, and `observe` on\
ly records.",type:"choice",choices:["rescue","cut","observe"],default:"rescue"},watch:{doc:"Where loops are looked for.",type:"choice",choices:["both","reasonin\
g","text"],default:"both"},marker:{doc:"Leave one line where text was cut.",type:"boolean",default:!0},language:{doc:"The language of notices, markers, errors a\
nd `/guard`.",type:"choice",choices:["auto","zh","en"],default:"auto"},incidentLog:{doc:"Write the incident log.",type:"boolean",default:!0},maxConsecutiveRescues:{
doc:"Rescues in a row. The next loop ends the turn.",type:"integer",min:0,max:100,default:3},maxContinuationsPerTurn:{doc:"Rescues, continuations and retries in\
 one turn, together.",type:"integer",min:0,max:1e3,default:20},hardStop:{doc:"The loop with this number in one session ends the turn; 0 is off.",type:"integer",
min:0,max:1e3,default:0},stallCalls:{doc:"Calls in a row that give only reasoning, before a nudge; 0 is off.",type:"integer",min:0,max:100,default:3},stallMinReasoningChars:{
doc:"Shorter reasoning does not count toward a stall.",type:"integer",min:0,max:1e6,default:1024},retryRequests:{doc:"How many requests after a rescue use `retr\
yTemperature` and `retryReasoningEffort`.",type:"integer",min:0,max:100,default:1},retryTemperature:{doc:"The temperature after a rescue.",type:"number",min:0,max:2},
retryReasoningEffort:{doc:"The reasoning effort after a rescue, such as `low`.",type:"string"},detector:{doc:"Loops, whatever the line breaks.",type:"section",fields:{
enabled:{doc:"Look for these loops.",type:"boolean",default:!0},poolWindow:{doc:"How many recent phrases are examined for a pool.",type:"integer",min:6,max:1e3,
default:30},poolMinCoverage:{doc:"The share of those phrases that must be recurring filler.",type:"number",min:.1,max:1,default:.75},cycleMinChars:{doc:"How man\
y characters an exact cycle must cover.",type:"integer",min:32,max:1e6,default:600}}},repeater:{doc:"Near-duplicate lines.",type:"section",fields:{enabled:{doc:"\
Look for near-duplicate lines.",type:"boolean",default:!0},windowSize:{doc:"How many recent lines are compared. It is raised to `threshold` if that is larger.",
type:"integer",min:2,max:1e3,default:50},threshold:{doc:"How many near-duplicate lines make a loop.",type:"integer",min:2,max:1e3,default:5},similarity:{doc:"Th\
e percentage of characters that two lines share to count as duplicates.",type:"number",min:50,max:100,default:95}}},unfinished:{doc:"Replies that end too soon.",
type:"section",fields:{enabled:{doc:"Continue after a blank reply, an action that was only announced, or the token limit.",type:"boolean",default:!0}}},toolCalls:{
doc:"The arguments of tool calls.",type:"section",fields:{enabled:{doc:"Refuse a call whose arguments loop or end in leaked markup.",type:"boolean",default:!0}}},
compaction:{doc:"Summaries and titles.",type:"section",fields:{enabled:{doc:"Check a summary or a title before it is kept.",type:"boolean",default:!0}}},stuck:{
doc:"Steps that bring nothing new.",type:"section",fields:{enabled:{doc:"Nudge a model whose steps bring nothing new.",type:"boolean",default:!0},stopAfter:{doc:"\
Steps with nothing new before the turn ends; 0 only nudges.",type:"integer",min:0,max:1e4,default:25}}},dsml:{doc:"Leaked markup and failed requests. The classe\
s that examine one block leave continuing and retrying to the plugin.",type:"section",fields:{enabled:{doc:"The switch for this whole section.",type:"boolean",default:!0},
sanitize:{doc:"With `false`, markup is reported and left in the text.",type:"boolean",default:!0},thinkingTags:{doc:"Move a leading `<thinking>` block from the \
answer to the reasoning.",type:"boolean",default:!0},autoContinue:{doc:"Continue after a lost call or an unfinished reply, and retry a failed request.",type:"bo\
olean",default:!0},continueText:{doc:"What the model is told when a call was lost.",type:"string",multiline:!0},maxConsecutive:{doc:"Continuations or retries in\
 a row.",type:"integer",min:1,max:100,default:5},tailCloseMinChars:{doc:"When only closing tags leaked, an answer shorter than this is continued.",type:"integer",
min:0,max:1e6,default:80},recover:{doc:"Run a complete leaked call instead of asking for it again.",type:"boolean",default:!1},retryCodes:{doc:"Errors to retry \
once DSH has given up.",type:"strings",default:["TIMEOUT","TRANSPORT","SERVER","EMPTY_RESPONSE","STREAM_CLOSED","MALFORMED_RESPONSE","PI_AI_ERROR","UNKNOWN"]},neverCodes:{
doc:"Errors never to retry, even if `retryCodes` has them.",type:"strings",default:["QUOTA","QUOTA_EXCEEDED","ACCOUNT_QUOTA","RATE_LIMIT","AUTH","MISSING_CREDEN\
TIAL","CONTEXT_WINDOW_EXCEEDED","UNKNOWN_MODEL","HTTP_413","INVALID_REQUEST"]}}}};var Ae=(e,n=[])=>Object.entries(e).flatMap(([t,o])=>{let r=[...n,t];return o.type==="section"?Ae(o.fields,r):[{...o,name:r.join("."),path:r}]}),$=Ae(De),Y=["rep\
eater.enabled","detector.enabled"],se=["enabled","mode"],ie=["dsml.enabled","dsml.thinkingTags","unfinished.enabled","toolCalls.enabled","stuck.enabled","compac\
tion.enabled","dsml.autoContinue"],Ie={general:/^(language|marker|incidentLog)$/,loops:/^(watch$|repeater\.|detector\.)/,leaks:/^dsml\./,limits:/./},ht=({name:e})=>Object.
entries(Ie).find(([,n])=>n.test(e))?.[0],Me=Object.keys(Ie).map(e=>({group:e,fields:$.filter(n=>![...se,...ie].includes(n.name)&&ht(n)===e)})),N=(e,n)=>n.reduce(
(t,o)=>t?.[o],e)??void 0,le=e=>Array.isArray(e)?e.join(", "):String(e??"");function He(e,n){if(e.type==="boolean")return n==="true";let t=n.normalize("NFKC").replaceAll(
"。",".").trim();if(e.type==="strings")return t.split(/[\s,;、]+/).filter(Boolean);if(!t)return;if(!("min"in e))return n.trim();let o=/^[\d.]+$/.test(t)?Number(
t):Number.NaN;return o>=e.min&&o<=e.max&&(e.type==="number"||o%1===0)?o:Number.NaN}var D=(e,n)=>JSON.stringify(e)===JSON.stringify(n),de=Object.fromEntries($.map(({name:e})=>[e,null]));function j(e,{value:n,base:t,user:o}){let r=[],a=[];for(let i of $.
filter(({name:s})=>s in e)){let{name:s,path:l}=i,u=e[s],d=(u===null?void 0:He(i,u))??N(t,l),g=N(o,l),c=g!==void 0&&(u===null||!D(g,d));Number.isNaN(d)?a.push(s):
(c||!D(d,N(n,l)))&&r.push(D(d,N(t,l))?{path:l}:{path:l,value:d})}return{edits:r,invalid:a}}function Fe(e,n){let t=K({});function o(r){j(t.get(),n.getSnapshot()).
edits.length>0&&r.preventDefault()}return navigator.userAgent.includes("Electron")||e.effect(()=>(window.addEventListener("beforeunload",o),()=>window.removeEventListener(
"beforeunload",o))),t}var f=b(require("react"));var Q=b(require("react")),_e=b(je());function ue({patches:e},n){if(e?.unreadable)return n("health.unreadable",e.unreadable);if(!(!e||e.source===e.file))return n(e.source==="--patch"?"health.overlay":
"health.home",e)}function vt(e,n){return[e.binary&&n("health.binary",{reason:e.binary}),...e.faults.map(o=>(0,_e.describeFault)(o,n("tag")==="zh"?"zh":"en")),ue(
e,n)].filter(o=>typeof o=="string")}function Pe({call:e,snapshot:n,attempts:t,t:o}){let{value:r}=M((0,Q.useCallback)(()=>e("health"),[e,n,t]));return(r?vt(r,o):
[]).map(a=>Q.default.createElement("p",{key:a,className:"dsg-problem",role:"alert"},a))}var w=b(require("react")),bt=e=>e.type==="strings"||"multiline"in e;function wt({id:e,field:n,text:t,fallback:o,invalid:r,onEdit:a,t:i}){let s={id:e,name:n.name,
"aria-describedby":`${e}-note`};if(n.type==="boolean"){let d=t==="true";return w.default.createElement("input",{...s,type:"checkbox",role:"switch",checked:d,"ar\
ia-checked":d,onChange:()=>a(`${!d}`)})}let u={...s,className:"dsg-input",value:t,onChange:d=>a(d.target.value)};return n.type==="choice"?w.default.createElement(
"select",{...u},n.choices.map(d=>w.default.createElement("option",{key:d,value:d},i(`${n.name}=${d}`)))):bt(n)?w.default.createElement("textarea",{...u,spellCheck:!1}):
w.default.createElement("input",{...u,placeholder:o,autoComplete:"off","aria-invalid":r})}function ce(e){let{field:n,note:t,unsaved:o,invalid:r,t:a}=e,i=(0,w.useId)();
return w.default.createElement("div",{className:"dsg-row"},w.default.createElement("div",{className:"dsg-text"},w.default.createElement("span",null,w.default.createElement(
"label",{htmlFor:i},a(n.name))," ",o&&w.default.createElement("span",{className:"dsg-badge"},a("unsaved"))),w.default.createElement("span",{id:`${i}-note`,className:r?
"dsg-note dsg-alarm":"dsg-note"},r?a(n.type,n):t??a(`${n.name}.hint`))),w.default.createElement(wt,{...e,id:i}))}var U=class extends Error{};function We(e){let n=!1;async function t(r,a){let{value:i}=await e.get("connection").rpc.call("/stream-guard",r,a);return i}async function o(r,a){
if(n)return t(r,a);let s=await fetch("api/stream-guard",{method:"POST",headers:{"content-type":"application/json"},body:JSON.stringify({name:r,input:a})});if(s.
ok)return s.json();if(s.status!==404)throw new Error(`HTTP ${s.status}`);let l=await t(r,a);return n=!0,l}return async(r,...[a])=>{let{value:i,error:s}=await o(
r,a??{});if(s!==void 0)throw new U(s);return i}}var kt=5e3;async function St(e,n){for(let{path:t,value:o}of n){let[r,a]=t,i=N(e.getSnapshot().user,[r]),s=a?JSON.parse(JSON.stringify({...i,[a]:o})):o;await(s===
void 0||D(s,{})?e.unset(r):e.set(r,s))}}async function Nt(e,n){let t=n.map(r=>({...r,op:"value"in r?"set":"unset"}));return(e.mutate?await e.mutate(t):await St(
e,n))??n.every(({path:r,value:a})=>D(N(e.getSnapshot().user,r),a))}function Tt(e,n){return new Promise(t=>{let o=setTimeout(i,kt),r=e.subscribe(a);function a(){
D(e.getSnapshot().user,n.user)||i()}function i(){clearTimeout(o),r(),t()}a()})}async function Ue({form:e,call:n},t,o){let r=await n("health").catch(()=>{});try{
if(r?.patches){let a=ue(r,o);if(a)return o("notSaved",{reason:a});let i=e.getSnapshot();return await n("save",{edits:t.map(({path:s,value:l})=>({path:s,value:l??
N(i.base,s)}))}),void await Tt(e,i)}return await Nt(e,t)?void 0:r?.storeFile?o("failed.refused",{file:r.storeFile}):o("failed")}catch(a){return a instanceof U?o(
"notSaved",{reason:a.message}):o("failed")}}var X=e=>e.flatMap(n=>$.filter(t=>t.name===n)),xt=["enabled","autoContinue","maxConsecutive"],Ct=({path:[e,n]})=>e==="dsml"&&!xt.includes(n),Et=4e3;function Ot({
guard:e,snapshot:n,onEdit:t,t:o}){let r=e.drafts.useValue(),{edits:a,invalid:i}=j(r,n);function s({name:c,path:p}){return r[c]??le(N(r[c]===null?n.base:n.value,
p))}let l=c=>a.some(({path:p})=>c.includes(p.join(".")));function u(c,p){e.drafts.set({...e.drafts.get(),...Object.fromEntries(c.map(x=>[x,p]))}),t()}let d=X(["\
dsml.enabled"]).map(s).includes("false"),g=c=>f.default.createElement(ce,{key:c.name,field:c,text:s(c),fallback:le(N(n.base,c.path)),note:d&&Ct(c)?o("needsDsml"):
void 0,unsaved:l([c.name]),invalid:i.includes(c.name),onEdit:p=>u([c.name],p),t:o});return f.default.createElement("fieldset",{disabled:!n.writable},X(se).map(g),
f.default.createElement("h4",null,o("handled")),f.default.createElement("div",{className:"dsg-columns"},f.default.createElement(ce,{field:{name:"loops",type:"bo\
olean"},text:`${X(Y).map(s).includes("true")}`,unsaved:l(Y),onEdit:c=>u(Y,c),t:o}),X(ie).map(g)),f.default.createElement("details",{className:"dsg-advanced"},f.default.
createElement("summary",{className:"dsg-fold"},o("advanced")),Me.map(({group:c,fields:p})=>f.default.createElement("div",{key:c},f.default.createElement("h4",null,
o(`group.${c}`)),p.map(g)))))}function qe({guard:e,snapshot:n,t}){let o=e.drafts.useValue(),[r,a]=(0,f.useState)({}),[i,s]=(0,f.useState)(0),{edits:l,invalid:u}=j(
o,n),d=l.length+u.length>0,g=l.length>0&&u.length===0&&!r.saving;(0,f.useEffect)(()=>{if(!r.lingers)return;let T=setTimeout(()=>a({saved:!0}),Et);return()=>clearTimeout(
T)},[r]);async function c(T){if(T.preventDefault(),!g)return;a({saving:!0});let P=await Ue(e,l,t),ne=Object.entries(e.drafts.get()).filter(([Ye,Qe])=>o[Ye]!==Qe);
P||e.drafts.set(Object.fromEntries(ne)),a(P?{failure:P}:{saved:!0,lingers:!0}),s(i+1)}let p=()=>a(({saving:T})=>({saving:T}));function x(T){e.drafts.set(T),p()}
function C(){return n.writable?u.length>0?t("invalid",{fields:u.map(T=>t(T)).join(", ")}):r.saving?t("saving"):r.failure?r.failure:o===de?t(d?"restoring":"resto\
red"):d?t("pending"):r.saved?t("saved"):"":t("readOnly")}let A=f.default.createElement(Pe,{call:e.call,snapshot:n,attempts:i,t});return n.status!=="ready"?f.default.
createElement("div",null,A,n.status!=="loading"&&f.default.createElement("p",{className:"dsg-problem"},t("unavailable"))):f.default.createElement("form",{onSubmit:c},
A,f.default.createElement(Ot,{guard:e,snapshot:n,onEdit:p,t}),f.default.createElement("fieldset",{className:"dsg-foot","data-sticky":d||r.saving||r.lingers,disabled:!n.
writable},f.default.createElement("span",{role:"status",className:u.length>0||r.failure?"dsg-alarm":void 0},C()),f.default.createElement("button",{type:"button",
className:"dsg-button",onClick:()=>x(d?{}:de)},t(d?"discard":"restore")),f.default.createElement("button",{type:"submit",className:"dsg-button","aria-disabled":!g},
t("apply"))))}function me({guard:e,view:n,t}){let{form:o}=e,r=(0,y.useCallback)(g=>o.subscribe(g),[o]),a=(0,y.useSyncExternalStore)(r,()=>o.getSnapshot()),{edits:i,invalid:s}=j(
e.drafts.useValue(),a),[l,u]=(0,y.useState)(!1),d=y.default.createElement("div",{className:"dsg-body"},y.default.createElement(qe,{guard:e,snapshot:a,t}),y.default.
createElement(Le,{call:e.call,settings:a.value,t}));return n==="page"?y.default.createElement("div",{className:"dsg dsg-page"},d):y.default.createElement("li",{
className:"dsg dsg-card","data-open":l},y.default.createElement("button",{type:"button",className:"dsg-head","aria-expanded":l,onClick:()=>u(!l)},y.default.createElement(
"span",{className:"dsg-text"},y.default.createElement("strong",null,t("title")),y.default.createElement("span",{className:"dsg-faint"},t("title.hint"))),i.length+
s.length>0&&y.default.createElement("span",{className:"dsg-badge"},t("unsaved")),y.default.createElement("svg",{width:"14",height:"14","aria-hidden":"true"},y.default.
createElement("path",{d:"M3 5.3l4 4 4-4",fill:"none",stroke:"currentColor",strokeWidth:"1.2"}))),l&&d)}var S=b(require("react"));var Z=require("react");function Lt(e,n){let t=K({incidents:[],allowed:[]}),o=u=>t.set({...t.get(),...u}),r=Promise.resolve(),a=!1,i=Number.NEGATIVE_INFINITY;async function s(){a=!1;try{
o(await e("session",{session:n}))}catch{}}function l(){a||(r=r.then(s)),a=!0}return{watchers:0,useActivity:t.useValue,update:o,refresh:l,loadThrough(u){u>i&&l(),
i=Math.max(i,u)},allow:async(u,d)=>o({allowed:await e("allow",{session:n,sample:u,allowed:d})})}}function ze(e){let n=new Map;return{open(t){let o=n.get(t)??Lt(
e,t);return n.set(t,o),o},watch(t,o){return o.watchers++,n.set(t,o),()=>{--o.watchers===0&&n.delete(t)}},answered:(t,o)=>n.get(t)?.update({answer:o}),refreshAll(){
for(let t of n.values())t.refresh()}}}function R(e,n){let t=(0,Z.useMemo)(()=>e.open(n),[e,n]);return(0,Z.useEffect)(()=>e.watch(n,t),[e,n,t]),t}var pe=b(require("react"));function q(){return pe.default.createElement("svg",{className:"dsg-shield",width:"14",height:"14",viewBox:"0 0 14 14","aria-hidden":"\
true"},pe.default.createElement("path",{d:"M7 1.2l4.8 1.7v3.7c0 2.9-1.9 5-4.8 6.2C4.1 11.6 2.2 9.5 2.2 6.6V2.9z",fill:"none",stroke:"currentColor",strokeWidth:"\
1.1",strokeLinejoin:"round"}))}var Dt=1e3;function At({sessionId:e,call:n,t}){let[o,r]=(0,S.useState)(null);if((0,S.useEffect)(()=>{let u=!0;async function d(){for(;u;){if(await new Promise(c=>setTimeout(
c,Dt)),!u||document.hidden)continue;let g=await n("retry",{session:e}).catch(()=>null);u&&r(g)}}return d(),()=>{u=!1}},[n,e]),!o)return null;let{code:a,attempt:i,
attempts:s,waitMs:l}=o;return S.default.createElement("p",{className:"dsg dsg-dock dsg-retry",role:"status"},S.default.createElement(q,null),S.default.createElement(
"span",null,t("retry",{code:a,attempt:i,attempts:s})," ",l>0&&S.default.createElement("span",{"aria-hidden":"true"},t("retry.wait",{seconds:Math.ceil(l/1e3)}))))}
function Be({guard:{call:e,sessions:n},sessionId:t,useSession:o,t:r}){let a=o(l=>l.running),i=o(l=>l.blank),{answer:s}=R(n,t).useActivity();return a?S.default.createElement(
At,{key:t,sessionId:t,call:e,t:r}):!i||!s?null:S.default.createElement("p",{className:"dsg dsg-dock",role:"status"},S.default.createElement(q,null),S.default.createElement(
"span",null,s))}var v=b(require("react"));var _=b(W(),1);var ee=["stopped","unfinished"];function Ke({turn:e,root:n,time:t},o,r){if(typeof e=="number"&&(n??o)===o)return e===r.turn;let a=Date.parse(t);return a>=(r.start?.
time??Number.NaN)&&a<=(r.end?.time??Number.NaN)}var fe=(e,n)=>ee.includes((0,_.actionOf)(e))&&e.session===n;function Ve({rule:e,action:n,sample:t}){return!!t&&(0,_.kindOf)(
e)==="loop"&&n!=="passed"}function It(e,n){let t=(0,_.actionOf)(e);return ee.includes(t)&&!fe(e,n)?"subagentEnded":t==="resumed"?"cut":t==="continued"&&(0,_.kindOf)(
e.rule)!=="unfinished"?"lostCall":t}function Ge(e,n,t){let o=new Map;for(let i of e.map(s=>It(s,n)))o.set(i,(o.get(i)??0)+1);let a=[...o].sort(([i],[s])=>Number(
ee.includes(s))-Number(ee.includes(i))).map(([i,s])=>H(`did.${i}`)?O(t,`did.${i}`,s):`${i} × ${s}`);return t("did",{deeds:a.join(" · ")})}var Mt=3;function Ht({allowed:e,onChange:n,t}){let[o,r]=(0,v.useState)("");return v.default.createElement("p",{className:"dsg-dispute"},v.default.createElement(
"button",{type:"button",className:"dsg-button",onClick:()=>n(!e).then(()=>r(""),i=>r(t("notSaved",{reason:i.message})))},t(e?"dispute.undo":"dispute")),v.default.
createElement("span",{role:"status",className:o?"dsg-alarm":void 0},o||e&&t("dispute.done")))}function he({guard:{call:e,sessions:n},sessionId:t,turn:o,t:r}){let a=R(
n,t),{incidents:i,allowed:s}=a.useActivity(),[l,u]=(0,v.useState)(!1);(0,v.useEffect)(()=>a.loadThrough(o.turn),[a,o.turn]);let d=i.filter(p=>Ke(p,t,o));if(d.length===
0)return null;function g(p,x){let C=p.sample??"";return v.default.createElement(V,{key:x,incident:p,startsOpen:d.length<=Mt,call:e,t:r},Ve(p)&&v.default.createElement(
Ht,{allowed:s.includes(C),onChange:A=>a.allow(C,A),t:r}))}let c=d.some(p=>fe(p,t));return v.default.createElement("details",{className:"dsg dsg-line","data-ende\
d":c,onToggle:p=>u(p.currentTarget.open)},v.default.createElement("summary",{className:"dsg-fold"},v.default.createElement(q,null),v.default.createElement("span",
null,Ge(d,t,r))),l&&v.default.createElement("div",{className:"dsg-line-body"},d.map(g)))}function Je({node:{location:e},...n}){return e.turn?v.default.createElement(
he,{...n,turn:e.turn}):null}var Ft=.075,ge={kind:"stream-guard",target:"chat",match({type:e,data:n}){return["turn/start","assistant/message","turn/end"].includes(
e)?{id:String(n.turn),role:e==="turn/start"?"start":"update"}:null},start:()=>({}),update:()=>({}),buildViewNode({key:e,id:n,matches:t}){let o=t.find(({event:i})=>i.
type==="turn/end");if(!o)return null;let a={anchorSeq:(t.findLast(({event:i})=>i.type==="assistant/message")??o).event.seq+Ft,location:o.location,visibility:"vi\
sible"};return{key:e,id:n,kind:"stream-guard",target:"chat",...a,data:{}}}};var E="stream-guard",$t=["slots","locale"];function z(e,n,t,o){let r=e.get("slots");r.inject(n.name,()=>r.register({...n,locale:E,inject:()=>o},t))}var te=(e,n,t)=>{
e.on(n,t)};function jt(e,n){function t(o,r){let a={guard:{call:n,form:r,drafts:Fe(o,r)}};z(o,{name:"settings.plugin.item",key:E},me,a),z(o,{name:"plugins.bundle\
.config",key:"dsh-stream-guard"},me,a)}e.inject(["settingsScope"],o=>t(o,o.get("settingsScope").bind({namespace:E}))),e.inject(["configForms"],o=>t(o,o.get("con\
figForms").get(E)))}function _t(e,n){let t=ze(n),o={guard:{call:n,sessions:t}};z(e,{name:"conversation.input.dock",id:E},Be,o),e.inject(["uiConversation"],r=>{z(
r,{name:"conversation.chat.turnTail",id:E,order:100},he,o)}),e.inject(["conversationEvents"],r=>{r.get("conversationEvents").register(ge),z(r,{name:"conversatio\
n.chat.node",key:ge.kind},Je,o)}),te(e,"command/executed",(r,a,{text:i})=>{a==="guard"&&t.answered(r,i)}),te(e,"connection/reset",t.refreshAll),e.effect(()=>(window.
addEventListener("focus",t.refreshAll),()=>window.removeEventListener("focus",t.refreshAll)))}function Pt(e){let n=We(e),t=e.get("locale");e.effect(()=>t.register(
E,re)),e.effect(()=>{let r=document.head.appendChild(document.createElement("style"));return r.textContent=`.dsg{--line: var(--dsw-alias-border-l2);--ink: var(-\
-dsw-alias-label-primary);--faint: var(--dsw-alias-label-secondary);--paper: var(--dsw-alias-bg-layer-3);--well: var(--dsw-alias-markdown-code-block);--alarm: c\
olor-mix(in srgb, var(--dsw-alias-state-error-primary) 80%, var(--ink));color:var(--ink);font-size:13px;line-height:1.5;overflow-wrap:anywhere}.dsg :where(butto\
n,input,select,textarea){box-sizing:border-box;margin:0;font:inherit;color:inherit}.dsg :where(button,summary,select,[role=switch]){cursor:pointer}.dsg :where(p\
,figure,h3,h4){margin:0}.dsg :focus-visible{outline:2px solid var(--dsw-alias-state-business-primary);outline-offset:1px}.dsg :is(:disabled:not(fieldset),[aria-\
disabled=true]){opacity:.4;cursor:default}.dsg-faint,.dsg-note{color:var(--faint)}.dsg-note{font-size:12px}.dsg .dsg-alarm{color:var(--alarm)}.dsg-button{flex:n\
one;padding:5px 14px;border:1px solid var(--line);border-radius:8px;background:none}.dsg-button:hover{background:var(--dsw-alias-interactive-bg-hover)}.dsg-prob\
lem{margin:8px 0;padding:8px 12px;border-radius:8px;border:1px solid var(--dsw-alias-state-warn-primary);background:color-mix(in srgb,var(--dsw-alias-state-warn\
-primary) 10%,transparent)}.dsg-fold{display:flex;align-items:center;gap:7px;padding:2px 0;border-radius:4px;list-style:none}.dsg-fold::-webkit-details-marker{d\
isplay:none}.dsg-fold:after{content:"";flex:none;width:5px;height:5px;margin-right:2px;border:solid;border-width:0 1.2px 1.2px 0;transform:rotate(-45deg);transi\
tion:transform .12s}[open]>.dsg-fold:after{transform:rotate(45deg)}.dsg-fold:hover{color:var(--ink)}.dsg-incident{color:var(--faint)}.dsg-incident b{margin-righ\
t:4px;font-weight:500;color:var(--ink)}.dsg-aside{flex:none;order:1;margin-left:auto;padding-left:8px;font-size:12px}.dsg-incident-body{display:grid;gap:6px;pad\
ding:2px 0 8px}.dsg-incident :is(pre,code){font:12px / 1.6 var(--ds-font-family-code, monospace)}.dsg-incident code{padding:1px 5px;border-radius:4px;background\
:var(--well);white-space:nowrap}.dsg-incident pre{max-height:136px;margin:0;padding:8px 12px;overflow:auto;border:1px solid var(--dsw-alias-border-l1);border-ra\
dius:8px;background:var(--well);white-space:pre-wrap}.dsg-card{border:1px solid var(--line);border-radius:12px;background:var(--paper);list-style:none}.dsg-card\
:hover,.dsg-card[data-open=true]{border-color:var(--dsw-alias-label-dimmed)}.dsg-card[data-open=true]{background:var(--dsw-alias-bg-layer-2)}.dsg-body{container\
-type:inline-size}.dsg-card .dsg-body{margin:0 min(16px,5%);border-top:1px solid var(--line)}.dsg-head{display:flex;align-items:center;gap:12px;width:100%;paddi\
ng:14px 16px;border:0;border-radius:12px;background:none;text-align:left}.dsg-head strong{margin-bottom:4px;font-size:15px;font-weight:600;line-height:1.4}.dsg-\
head svg{flex:none;color:var(--faint);transition:transform .16s}.dsg-head[aria-expanded=true] svg{transform:rotate(180deg)}.dsg fieldset{min-width:0;margin:0;pa\
dding:0;border:0}.dsg h4{margin-top:18px;font-size:12px;font-weight:500;color:var(--faint)}.dsg-text{display:flex;flex:1;flex-direction:column;min-width:0}.dsg-\
badge{padding:1px 8px;border-radius:999px;font-size:11px;white-space:nowrap;background:color-mix(in srgb,var(--dsw-alias-state-warn-primary) 22%,transparent)}.d\
sg-row{display:flex;flex-wrap:wrap;align-items:center;gap:6px 16px;padding:9px 0;border-bottom:1px solid var(--line)}.dsg-row .dsg-text{flex:1 1 160px}.dsg-row>\
*{scroll-margin-bottom:120px}.dsg-row label{font-weight:500}.dsg-columns{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,320px),1fr));column-\
gap:32px}.dsg-advanced>summary{padding:12px 0;border-bottom:1px solid var(--line);border-radius:0;font-weight:500}.dsg-input{width:160px;max-width:100%;height:3\
4px;padding:0 12px;border:1px solid var(--line);border-radius:8px;background:var(--paper)}select.dsg-input{padding:0 8px}textarea.dsg-input{width:100%;height:74\
px;padding:6px 12px;resize:vertical}.dsg-input[aria-invalid=true]{border-color:var(--alarm);outline-color:var(--alarm)}.dsg [role=switch]{flex:none;width:36px;h\
eight:20px;padding:3px;border:1px solid var(--faint);border-radius:10px;corner-shape:round;appearance:none}.dsg [role=switch]:before{content:"";display:block;wi\
dth:12px;height:12px;border-radius:50%;corner-shape:round;background:var(--faint);transition:transform .16s}.dsg [role=switch]:checked{border-color:var(--ink);b\
ackground:var(--ink)}.dsg [role=switch]:checked:before{background:var(--paper);transform:translate(16px) scale(1.3)}.dsg fieldset.dsg-foot{display:flex;flex-wra\
p:wrap;align-items:center;justify-content:end;gap:8px;padding:12px 0}.dsg fieldset.dsg-foot[data-sticky=true]{position:sticky;bottom:0;margin-top:6px;padding:8p\
x 8px 8px 14px;border:1px solid var(--line);border-radius:12px;background:var(--paper);box-shadow:0 4px 16px #0002}.dsg-foot [role=status]{flex:1 1 160px}.dsg-f\
oot [type=submit]{border-color:transparent;background:var(--ink);color:var(--paper)}.dsg-activity{display:grid;grid-template-columns:minmax(0,1fr);gap:8px;paddi\
ng:20px 0 16px}.dsg-activity header{display:flex;flex-wrap:wrap;align-items:baseline;gap:4px 10px}.dsg-activity h3{font-size:14px;font-weight:500}.dsg-activity \
header button{margin-left:auto}.dsg-empty{padding:16px;border:1px dashed var(--line);border-radius:8px;color:var(--faint)}.dsg-chart [data-kind=loop]{background\
:#4176e6}.dsg-chart [data-kind=leak]{background:#e69f2e}.dsg-chart [data-kind=unfinished]{background:#2aa98b}.dsg-chart [data-kind=call]{background:#b57bdb}.dsg\
-chart [data-kind=error]{background:#e0604f}.dsg-chart [data-kind=other]{background:#8d939c}.dsg-legend{display:flex;flex-wrap:wrap;gap:2px 16px;margin-bottom:8\
px;font-size:12px}.dsg-legend i{display:inline-block;width:8px;height:8px;margin-right:2px;border-radius:2px}.dsg-bars{display:flex;gap:.5%;height:96px;border-t\
op:1px dashed var(--line);border-bottom:1px solid var(--line)}.dsg-bars>div{display:flex;flex:1;flex-direction:column-reverse}.dsg-bars>div:hover{background:var\
(--dsw-alias-interactive-bg-hover)}.dsg-bars i{min-height:2px}.dsg-bars i:last-child{border-radius:2px 2px 0 0}.dsg-axis{display:flex;justify-content:space-betw\
een;margin-top:2px}.dsg-models{width:100%;border-collapse:collapse}.dsg-models :is(th,td){padding:6px 0;border-bottom:1px solid var(--line);vertical-align:top}.\
dsg-models th{font-weight:500;text-align:left}.dsg-models .dsg-note{display:block;font-weight:400}.dsg-models td{padding-left:16px;text-align:right;white-space:\
nowrap}.dsg-latest .dsg-incident{padding:4px 0;border-bottom:1px solid var(--line)}.dsg-latest>.dsg-button{margin-top:10px}@container (width < 320px){.dsg-aside\
{display:none}}.dsg-line,.dsg-dock{color:var(--faint);font-size:var(--dsh-content-font-size-secondary, 13px)}.dsg-line>summary{width:fit-content}.dsg-line[data-\
ended=true]>summary{color:var(--ink)}.dsg-shield{flex:none}.dsg-line[data-ended=true] .dsg-shield{color:var(--dsw-alias-state-warn-label)}.dsg-line-body{max-hei\
ght:45vh;overflow-y:auto;margin:4px 0 0 6px;padding-left:14px;border-left:1px solid var(--line)}.dsg-dispute{display:flex;flex-wrap:wrap;align-items:center;gap:\
4px 10px}.dsg-dispute button{padding:2px 10px;color:var(--ink)}.dsg-dock{display:flex;gap:7px;box-sizing:border-box;margin:0 auto;padding:4px 0;white-space:pre-\
wrap;width:calc(100% - 2 * var(--dsh-composer-side-clearance, 0px) - 4 * var(--dsh-composer-dock-inset, 0px));max-width:calc(var(--dsh-composer-card-max-width) \
- 4 * var(--dsh-composer-dock-inset))}.dsg-retry{background:var(--dsw-alias-bg-base)}.dsg-dock>svg{margin-top:3px}[data-chat-flow-kind=stream-guard]:not(:has(.d\
sg-line)){display:none}
`,()=>r.remove()});let o=()=>{n("language",{language:t.getLocale().active}).catch(()=>{})};e.inject(["connection"],o),te(e,"locale/change",o),te(e,"connection/r\
eset",o),jt(e,n),_t(e,n)}
return module.exports}})
