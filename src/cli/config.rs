//! The thresholds in a `cordis.patch.yml`, which is only ever read.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde_yaml::Value;

use super::{Context, Language, Stop, problems};
use crate::logs::{Problem, encoding};
use crate::options::Settings;

const ROW_ID: &str = "stream-guard";
const PATCH_NAME: &str = "cordis.patch.yml";

pub fn settings(context: &Context) -> Result<Settings, Stop> {
    let language = context.language;
    let layers = layers(context);
    let mut settings = None;
    for file in &layers {
        let found = read(file, language)
            .map_err(|cause| Stop::Usage(format!("{}: {cause}", file.display())))?;
        settings = found.or(settings);
    }
    if let (None, Some(file)) = (&settings, layers.first().map(|file| file.display())) {
        context.console.note(&words!(
            language,
            "{file} has no \"- id: {ROW_ID}\" row with a config, so the defaults apply.",
            "{file} 中没有带 config 的“- id: {ROW_ID}”行，因此使用默认值。"
        ));
    }
    let mut settings = settings.unwrap_or_default();
    // `sanitize: false` is meant for the live stream. Here the user has asked to find or remove markup.
    settings.dsml.sanitize = true;
    Ok(settings)
}

/// In the host's order: a later file's `config` replaces an earlier one's whole.
fn layers(context: &Context) -> Vec<PathBuf> {
    let Some(profile) = &context.arguments.profile else {
        return Vec::from_iter(context.arguments.config.clone());
    };
    let own = context.home.join("profiles").join(profile).join(PATCH_NAME);
    let shared = Some(context.home.join(PATCH_NAME)).filter(|file| file.exists());
    [own].into_iter().chain(shared).collect()
}

fn read(file: &Path, language: Language) -> Result<Option<Settings>, String> {
    let text = File::open(file)
        .map_err(Problem::from)
        .and_then(encoding::read_text);
    let text = text.map_err(|problem| problems::explain(&problem, language))?;
    // The parser would silently drop the `!!js` tag. As `!js` it is kept, so that `tagged_key` can report it.
    let text = text
        .replace("!!js", "!js")
        .replace("!<tag:yaml.org,2002:js>", "!js");
    let invalid = |error: serde_yaml::Error| {
        words!(
            language,
            "not valid YAML: {error}",
            "不是有效的 YAML：{error}"
        )
    };
    let mut patch: Value = serde_yaml::from_str(&text).map_err(invalid)?;
    patch.apply_merge().map_err(invalid)?;
    let Value::Sequence(entries) = &patch else {
        return Err(words!(
            language,
            "a patch file is a list of rows, such as \"- id: {ROW_ID}\".",
            "补丁文件应是由行组成的列表，例如“- id: {ROW_ID}”。"
        ));
    };
    let rows = entries.iter().flat_map(|entry| match &entry["insert"] {
        Value::Sequence(inserted) => inserted,
        _ => std::slice::from_ref(entry),
    });
    let Some(config) = rows
        .filter(|row| row["id"] == ROW_ID)
        .filter_map(|row| row.get("config"))
        .next_back()
    else {
        return Ok(None);
    };
    if let Some(key) = tagged_key(config, "config") {
        return Err(words!(
            language,
            "{key} is a !!js expression or another tagged value, which only DSH can work out. Write the value itself.",
            "{key} 是 !!js 表达式或其他带标签的值，只有 DSH 才能求值。请直接写出它的值。"
        ));
    }
    let wrong = |error: &dyn std::fmt::Display| {
        words!(language, "wrong setting: {error}", "设置有误：{error}")
    };
    let config = serde_json::to_value(config).map_err(|error| wrong(&error))?;
    Settings::from_config(config)
        .map(Some)
        .map_err(|error| wrong(&error))
}

fn tagged_key(value: &Value, path: &str) -> Option<String> {
    match value {
        Value::Tagged(_) => Some(path.to_owned()),
        Value::Sequence(items) => items.iter().find_map(|item| tagged_key(item, path)),
        Value::Mapping(map) => map
            .iter()
            .find_map(|(key, member)| tagged_key(member, &format!("{path}.{}", key.as_str()?))),
        _ => None,
    }
}
