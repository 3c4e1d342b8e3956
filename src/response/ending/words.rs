//! The vocabulary of endings, spelled as `normalize` spells a sentence: lower case, with ASCII punctuation.

use super::word_list::WordList;

// The leads of a clause.

pub static LET_ME: WordList =
    WordList::new("let me|lemme|allow me to|让我|我来|我去|我这就|容我|那我|我直接");

pub static WE: WordList =
    WordList::new("let's|let us|we'll|we will|we need to|time to|need to|让我们|我们|咱们");

pub static WILL: WordList = WordList::new(
    "i'll|i will|i'm going to|i am going to|i'm gonna|i'm about to|i need to|i have to|i must
    将|将要|要|需要|还需要|还要|得|还得|必须|打算|准备",
);

pub static I: WordList = WordList::new("i'm|i am|我这边|我");

pub static NOW: WordList = WordList::new("now|现在|马上|立即|立刻|这就|正在");

pub static NEXT: WordList = WordList::new("接下来|下一步|下面|接着|先|来|去|再|继续|开始");

/// Words among the leads that say nothing of who or when.
pub static FILLERS: WordList = WordList::new(
    "ok|okay|so|and|but|also|first|next|just|quickly|actually|instead|carefully|simply|still|go ahead and|help you
    会|好的|好|那么|看来|那|所以|因此|但|不过|首先|最后|就|也|还是|直接|重新|再次|快速|仔细|简单|逐个|逐一|逐步|依次|分别|同时|并行
    一起|顺便|实际|手动|完整|全面|深入|进一步|单独|统一|批量|正式|着手|动手|帮你|帮您|为你|为您|给你|给您|替你",
);

/// Begin a clause without a comma.
pub static JOINTS: WordList = WordList::new("so|and|but|-|--");

// The action.

pub static ACTIONS: WordList = WordList::new(
    "add|adjust|analyze|analyse|append|apply|attempt|audit|begin|build|bump|calculate|call|change|check|clean|clone
    collect|commit|compare|compile|compute|configure|confirm|continue|convert|copy|correct|count|create|debug|define
    delete|deploy|diagnose|dig|do|double-check|download|draft|edit|examine|execute|explore|export|extend|extract|fetch
    figure out|find|finish|fix|format|gather|generate|get|grab|grep|identify|implement|import|insert|inspect|install
    investigate|kick off|launch|list|load|locate|look|make|merge|migrate|modify|move|navigate|open|parse|patch|perform
    port|print|proceed|process|pull|push|put|query|re-check|re-read|re-run|read|rebase|rebuild|recheck|refactor
    regenerate|reinstall|remove|rename|replace|reproduce|rerun|research|reset|resolve|restart|restore|retrieve|retry
    revert|review|rewrite|run|save|scan|search|see if|see what|see how|see whether|send|set up|split|start|switch
    tackle|take a look|take a closer look|test|trace|try|update|upgrade|use|validate|verify|view|wire|work on|write
    查|看|检查|排查|核对|核实|确认|验证|校验|测试|测一下|试|尝试|重试|调试|复现|定位
    搜|检索|找|寻找|读|阅读|浏览|了解|分析|研究|调研|调查|探索|梳理|整理|对比|比较|审查|统计|计算|扫描|追踪|诊断|收集
    改|修|更新|更正|更换|调整|优化|重构|重写|替换|换|切换|编辑|完善|补|处理|解决|实现|实施|应用|完成|做|进行|操作
    写|编写|撰写|创建|新建|建立|生成|添加|增加|新增|加|追加|插入|定义|搭建|制作|绘制|起草|保存|设置|配置|初始化|封装
    删|移除|去掉|清理|移动|移到|复制|拷贝|重命名|拆|合并|迁移|转换|提取|抽取|导入|导出|引入|恢复|还原|回滚|回退|备份
    运行|执行|跑|重跑|启动|重启|编译|构建|打包|安装|卸载|升级|部署|发布|提交|推送|拉取|克隆|下载|上传|同步|格式化
    打开|获取|抓取|访问|调用|使用|连接|列出|打印|解析|解压|发送|翻译|截图|总结|解释|设计|想想|入手|落地",
);

/// Begin like an action, and are none.
pub static LOOK_ALIKES: WordList =
    WordList::new("看到|看清|看见|看来|看法|做到|做法|加油|访问权限|操作系统|处理器");

/// Begin a phrase that comes before a Chinese verb.
pub static PREPOSITIONS: WordList =
    WordList::new("用|给|对|从|在|为|往|向|按|通过|根据|针对|基于|§");

/// After a Chinese verb, these make it a noun, a result or a state: "使用的是", "找到", "运行正常".
pub static NOT_A_VERB: WordList = WordList::new(
    "的|过|完毕|完成|到了|不|得|起来|正常|成功|失败|通过|良好|稳定|结果|已|都|均|全部通过|没|很|更|是|时|后|会|能|可以|应该",
);

/// Mark a Chinese action as a quick one that is yet to be done, or begin what it looks into.
pub static BRIEFLY: WordList =
    WordList::new("一下|一遍|再试|一眼|看看|看下|查下|试试|是否|是不是|有没有");

/// In a Chinese clause without a subject, these show that the verb was a noun: "现在搜索支持模糊匹配".
pub static PREDICATES: WordList = WordList::new(
    "是|有|为|在|很|更快|更加|只|就|也|都|能|不|需要|支持|位于|默认|包含|包括|返回|显示|变|达到|生效|耗时",
);

/// What "let me" may be followed by that is only talk.
pub static SPEECH: WordList = WordList::new(
    "know|be|say|tell|hear|ask|assure|stress|emphasize|reiterate|repeat|clarify|apologize|wish|thank|leave|stop|pause
    hand|end|close with|conclude|go.|out|help.|in|put it|have",
);

// What lets an ending stand.

/// The user is asked for something, or offered something.
pub static REQUESTS: WordList = WordList::new(
    "let me know|tell me|please confirm|please provide|please send|please share|please paste|please choose|please select
    please reply|please review|please run|please enter|please specify|please answer|could you|can you|would you|do you
    if you|once you|when you|after you|unless you|until you|whenever you|should i|shall i|want me to|like me to
    say the word|from you|your approval|your confirmation|your go-ahead|your call|your reply|your identity|feel free
    请确认|请提供|请告|请你|请您|请先|请把|请将|请选择|请回复|请回答|请发|请贴|请输入|请问|请审|请指|请补充|请随时|麻烦你|麻烦您
    告诉我|发给我|发我|说一声|回复我|吗?|要不要|需要我|要我|如果你|如果您|若你|若您|如需|如有|如果需要|需要的话|等你|等您|待你|待您
    你确认|您确认|你的确认|您的确认|你同意|您同意|你批准|你决定|您决定",
);

/// Something else is at work, and will wake the model.
pub static JOBS: WordList = WordList::new(
    "in the background|background job|background task|still running|wait for|waiting for|wait until|waiting on|subagent is
    subagents are|sub-agent is|report back|check back|get back to you|notified
    在后台|后台运行|后台任务|后台执行|仍在|还在运行|还在跑|等待|等它|等结果|等其|子代理正在|子任务正在|子智能体正在|通知你|通知您",
);

/// A promise for another time, or a report of what was found.
pub static NOT_NOW: WordList = WordList::new(
    "later|tomorrow|next time|next week|next session|in future|in the future|from now on|going forward|follow-up|always
    if needed|if necessary|if that's|as soon as
    稍后|以后|今后|日后|后续|下次|下一次|下回|明天|下周|改天|回头|届时|到时|未来|将来|随时|一直|始终|永远|努力|才能|有需要|有问题再|,发现|,结果",
);

/// Before an intent, these make it depend on something.
pub static CONDITIONS: WordList = WordList::new(
    "if|once|when|whenever|after|afterwards|unless|until|otherwise|please|just say|confirm|reply|send|provide|paste
    如果|若|假如|要是|一旦|只要|否则|的话|后,|时,|等到
    给我|发过来|直接说|回复|选一个|你来|你先|你选|您来|您先|您选",
);

/// With "will", these put the action at some other time than now.
pub static SOME_TIME: WordList = WordList::new(
    "once|when|whenever|after|until|finally|lastly|eventually|for now|every|never
    后再|之后|完成后|结束后|最后|最终|每次|每天|通常|一般|尽快|尽量|持续|继续改进|继续优化|继续完善|回答|回复",
);

/// The answer lays out a plan, so "I'll" describes it.
pub static PLANS: WordList = WordList::new(
    "plan:|my plan|the plan|proposed|proposal|my approach|# plan|implementation plan
    计划:|计划如下|我的计划|实施计划|执行计划|# 计划|方案:|方案如下|我的方案|实施方案|思路:|思路如下|步骤如下",
);

/// With a question mark nearby, these show that the question is for the user.
pub static YOU: WordList = WordList::new("you|your|你|您");

/// A sentence without "I" that has one of these, or of `YOU`, is advice to the user, or a report.
pub static ADVICE: WordList = WordList::new(
    "together|should|works|即可|就能|就会|就可以|就行|就好|便可|可以|建议|应该|请勿|一起|吧|已|正常|成功|不再
    会|下一步|现在使用|now using",
);

/// Begin a sentence that only adds to the one before it.
pub static SEQUELS: WordList = WordList::new(
    "then|after that|this will|that will|this should|this way|that way|one moment|just a moment|one sec|give me a moment
    hold on|hang on|please hold|please wait a moment|然后|之后再|这样|稍等|请稍等|请稍候|稍候",
);
