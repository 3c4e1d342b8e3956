//! The English and Chinese phrases that show what a sentence next to some markup is about. All are in lower case.

use super::words::lower_case;

// The model's own next step.

#[rustfmt::skip]
pub const INTENTS: &[&str] = &[
    "let me", "let's", "let us", "i'll", "i will", "i'm", "i am", "i need", "i should", "i can", "i must", "i want",
    "we'll", "we will", "we need", "we should", "we can", "need to", "time to",
    "让我", "我来", "我先", "我再", "我去", "我要", "我将", "我会", "我把", "我需要", "我这就", "我按", "我们来", "我们先", "帮你",
    "接下来", "下一步", "马上", "正在", "重新",
];
/// Weaker signs of one, which an explanation has too.
pub const HINTS: &[&str] = &["now", "next", "again", "现在", "一下", "看看"];
/// With a word for a call, these begin a second try at one that failed.
pub const APOLOGIES: &[&str] = &[
    "sorry",
    "apologies",
    "my mistake",
    "抱歉",
    "对不起",
    "不好意思",
];
/// What a clause begins with before the verb of an action.
#[rustfmt::skip]
pub const LEADS: &[&str] = &["first", "then", "also", "先", "再", "把", "给", "开始", "继续", "然后", "为了"];
/// The verbs of an agent's work.
#[rustfmt::skip]
pub const ACTIONS: &[&str] = &[
    "add", "apply", "build", "check", "create", "delete", "edit", "find", "fix", "look", "make", "move", "open", "read",
    "remove", "replace", "run", "save", "search", "test", "try", "update", "verify", "write",
    "看", "查", "检查", "排查", "读", "搜", "试", "测试", "验证", "确认", "运行", "执行", "跑", "处理", "转换", "统一",
    "写入", "写个", "写一", "编写", "创建", "新建", "生成", "保存", "加", "添加", "补", "改", "修", "更新", "调整", "删",
];
pub const NOT_GERUNDS: &[&str] = &["something", "nothing", "closing", "following"];
/// What the model has made, and is about to write to a file.
#[rustfmt::skip]
pub const REVISED: &[&str] = &[
    "updated", "fixed", "revised", "corrected", "improved", "new example", "修改后", "更新后", "修复后", "改好",
];
/// What an agent works on.
#[rustfmt::skip]
pub const WORK: &[&str] = &[
    "file", "files", "code", "script", "config", "test", "tests", "fix", "change", "function", "data",
    "文件", "代码", "脚本", "配置", "测试", "函数", "改",
];

// What is presented.

#[rustfmt::skip]
pub const EXAMPLES: &[&str] = &[
    "example", "examples", "format", "syntax", "示例", "例子", "样例", "范例", "示范", "格式", "语法", "写法",
];
/// Words for a model's text as such.
#[rustfmt::skip]
pub const MARKUP: &[&str] = &[
    "tag", "tags", "tokens", "raw", "leaked", "the model", "the server", "the template", "your log", "written", "serialized",
    "dsml", "markup", "grammar", "correct form",
    "标签", "标记", "原始", "原文", "泄漏", "泄露", "模型", "你的日志", "它的结构",
];
/// Words that present what follows a colon with no help from others.
#[rustfmt::skip]
pub const QUOTED: &[&str] = &["in dsml", "dsml block", "dsml 表示", "dsml 的", "your paste", "you pasted", "你贴", "你发的"];
/// What is shown in an explanation, and just as often looked at or made in the next call.
#[rustfmt::skip]
pub const SHAPES: &[&str] = &[
    "form", "call", "calls", "output", "outputs", "input", "response", "reply", "message", "log", "prompt", "fixture",
    "形式", "结构", "调用", "输出", "输入", "返回", "响应", "回复", "日志", "模板", "提示词", "收到", "参考",
];
/// What a label such as `Expected output` or `调用示例` ends with.
#[rustfmt::skip]
pub const LABELS: &[&str] = &[
    "example", "examples", "format", "syntax", "expected output", "raw output", "model output", "closing tag", "opening tag",
    "示例", "例子", "样例", "范例", "示范", "写法", "的格式", "调用格式", "输出格式", "标准格式", "正确格式", "完整格式", "基本格式",
    "参考格式", "的语法", "基本语法", "原始输出", "原始内容", "模型输出", "预期输出", "结束标签", "开始标签",
];
/// What a sample of a model's text is labelled with.
#[rustfmt::skip]
pub const SAMPLE_LABELS: &[&str] = &["input", "before", "raw", "actual", "expected", "输入", "处理前", "原文", "实际", "期望"];

// How it is presented.

/// With one of [`EXAMPLES`], the model's next step is to show it.
#[rustfmt::skip]
pub const OFFERS: &[&str] = &["show you", "give you", "illustrate", "explain", "举", "给你", "解释", "下面这个"];
#[rustfmt::skip]
pub const FOR_EXAMPLE: &[&str] = &[
    "for example", "for instance", "e.g", "such as", "to illustrate", "例如", "比如", "比如说", "譬如", "举例", "形如", "为例",
];
pub const SUPPOSE: &[&str] = &["suppose", "consider", "imagine", "假设"];
#[rustfmt::skip]
pub const LIKENESSES: &[&str] = &[
    "like this", "like so", "like the following", "looks like", "look like", "something like",
    "长这样", "像这样", "类似这样", "下面这样", "成这样", "这个样子",
];
pub const AS_FOLLOWS: &[&str] = &["as follows", "如下", "如下所示"];
/// With one of [`EXAMPLES`] or [`MARKUP`], these point at what comes next.
#[rustfmt::skip]
pub const HERE_IS: &[&str] = &[
    "here is", "here's", "here are", "here it is", "below is", "this is what", "this is how", "the following", "this example",
    "下面是", "以下是", "下面给出", "如下格式", "以下格式",
];
/// What joins a noun to the thing itself, before a colon.
#[rustfmt::skip]
pub const LINKS: &[&str] = &[
    "is", "are", "was", "were", "be", "as", "with", "this", "shows", "says", "contains", "received",
    "是", "为", "有", "成", "这样", "这样的", "这段", "这一段", "显示",
];
/// Predicates whose subject is not the speaker.
#[rustfmt::skip]
pub const PRODUCES: &[&str] = &[
    "writes", "emits", "sends", "wrote", "emitted", "would write", "would emit", "would send", "shows this",
    "会输出", "会生成", "会写成", "会返回", "会这样写", "应该写成", "是这样的", "输出了", "返回了",
];
/// Words that suggest an example anywhere shortly before a colon, even as a part of a longer word.
#[rustfmt::skip]
pub const DISPLAY: &[&str] = &[
    "example", "format", "like", "shows", "writes", "emits", "your log",
    "示例", "例子", "格式", "这样", "显示", "输出了", "输出如下", "你贴", "你的日志",
];
/// What a line ends with when its sentence goes on in the next.
pub const DANGLING: &[&str] = &[" is", " are", "是", "为", "把", "将", "和", "与", "或"];

// Talk about markup.

/// What a remark on some markup says, and a file or an ordinary answer seldom does.
#[rustfmt::skip]
pub const REMARKS: &[&str] = &[
    "tag", "tags", "closer", "closers", "opener", "wrapper", "markup", "dsml", "parser", "parsed", "special token", "eos",
    "truncated", "cut off", "incomplete", "max_tokens", "token limit", "as you can see", "this call", "this block",
    "call above", "block above",
    "标签", "解析器", "被解析", "解析失败", "截断", "闭合", "不完整", "结束符", "停止词", "可以看到", "上面这", "这段调用",
    "这个调用", "这个标记", "断开", "中断",
];

/// What introduces a quotation from an earlier reply.
#[rustfmt::skip]
pub const RECEIVED: &[&str] = &["received", "last message", "last reply", "came back", "收到的", "最后一条"];
/// What a sentence says of a tag that stands in it. An ordinary answer uses these too, so they count only there.
#[rustfmt::skip]
pub const TOPICS: &[&str] = &[
    "token", "tokens", "id", "marks", "marker", "separator", "delimiter", "reasoning", "regex",
    "标记", "词元", "思考", "思维链", "解析", "正则", "提示词", "模板", "分隔", "结束", "过滤", "残留", "匹配", "去掉", "漏",
    "正文", "模型", "字符串", "跳过", "屏蔽", "拼接", "推理", "序列", "流式", "回复里",
];
pub const POINTERS: &[&str] = &["this", "that", "it", "these", "这", "它", "上面"];

// The subject of a Chinese sentence.

/// Pronouns, numbers, greetings and the like, which do not follow a subject. `words::OPENINGS` has more.
#[rustfmt::skip]
pub const OWN_STARTS: &[&str] = &[
    "你", "您", "他", "她", "咱", "这", "那", "该", "此", "本", "第", "另", "每", "各", "所有", "以下", "以上", "下面",
    "好", "嗯", "对的", "对，", "可以，", "不，", "不是的", "当然", "抱歉", "谢谢", "感谢", "没问题", "没有问题", "请",
    "让我", "首先", "接下来", "现在", "所以", "因此", "总之", "综上", "关于", "对于", "明白", "收到", "了解", "搞定", "完成",
    "先", "找到", "没有找到", "没有发现", "需要先", "不行",
];
/// Adverbs and auxiliaries, which do.
#[rustfmt::skip]
pub const AFTER_SUBJECT: &[&str] = &[
    "把", "将", "由", "跟", "不", "没", "并", "只", "仅", "都", "还", "又", "才", "总是", "一般", "一定", "应该", "应当", "必须",
    "可以", "可能", "能", "需要", "其实", "指的", "对应", "属于", "相当于",
];
/// After some other word, these show that it was the subject.
#[rustfmt::skip]
pub const PREDICATES: &[&str] = &["是", "为", "已", "有", "如下", "可以", "需要", "正在", "完成", "成功", "失败", "通过"];

/// Whether the two texts, joined, would meet in the middle of an English word or of a name in code.
fn run_together(left: &str, right: &str) -> bool {
    let is_letter = |it: char| it.is_ascii_alphanumeric() || it == '_';
    left.ends_with(is_letter) && right.starts_with(is_letter)
}

pub fn begins_with(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        let rest = text.strip_prefix(phrase);
        rest.is_some_and(|rest| !run_together(phrase, rest))
    })
}

pub fn ends_with(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        let rest = text.strip_suffix(phrase);
        rest.is_some_and(|rest| !run_together(rest, phrase))
    })
}

/// Whether one of `phrases` stands in `text`, which may be in any case.
pub fn occur_in(text: &[u16], phrases: &[&str]) -> bool {
    holds(&lower_case(text), phrases)
}

pub fn holds(text: &str, phrases: &[&str]) -> bool {
    // `contains` is far quicker than `match_indices`, and mostly says no.
    let mut found = phrases.iter().filter(|phrase| text.contains(*phrase));
    found.any(|phrase| {
        text.match_indices(phrase).any(|(at, _)| {
            !run_together(&text[..at], phrase) && !run_together(phrase, &text[at + phrase.len()..])
        })
    })
}
