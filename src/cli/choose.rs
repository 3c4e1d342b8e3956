//! Settles which files `clean` and `undo` change.

use super::{Context, Stop};

impl Context<'_> {
    /// Whether the command line leaves it to the user to pick from a list.
    pub(super) fn offers_a_choice(&self) -> bool {
        self.arguments.paths.is_empty() && !self.arguments.all
    }

    /// `items` has the newest first. None come back if the user declines.
    pub(super) fn choose<T>(
        &self,
        mut items: Vec<T>,
        heading: impl Fn(&T) -> String,
        verb: &str,
    ) -> Result<Vec<T>, Stop> {
        if self.arguments.yes {
            items.truncate(if self.offers_a_choice() {
                1
            } else {
                items.len()
            });
            return Ok(items);
        }
        let count = items.len();
        let width = count.to_string().len();
        self.console.lines(
            (1..)
                .zip(&items)
                .map(|(number, item)| format!("{number:width$}. {}", heading(item))),
        );
        let numbers = if self.offers_a_choice() {
            self.pick(count, verb)?
        } else {
            self.confirm(count, verb)?
        };
        if numbers.is_empty() {
            self.console
                .line(self.language.pick("Nothing was changed.", "未做任何改动。"));
        }
        let chosen = (1..)
            .zip(items)
            .filter(|(number, _)| numbers.contains(number));
        Ok(chosen.map(|(_, item)| item).collect())
    }

    fn pick(&self, count: usize, verb: &str) -> Result<Vec<usize>, Stop> {
        let question = words!(
            self.language,
            "{verb} which? Numbers, a for all, q to quit, Enter for 1 (the newest): ",
            "{verb}哪些？输入编号，a 为全部，q 退出，直接回车选 1（最新）："
        );
        loop {
            if let Some(numbers) = selection(&self.answer(&question)?, count) {
                return Ok(numbers);
            }
            self.console.line(&words!(
                self.language,
                "The numbers are 1 to {count}.",
                "编号应在 1 到 {count} 之间。"
            ));
        }
    }

    fn confirm(&self, count: usize, verb: &str) -> Result<Vec<usize>, Stop> {
        let answer = self.answer(&words!(
            self.language,
            "{verb} the above? [y/N] ",
            "{verb}以上文件？[y/N] "
        ))?;
        let agreed = ["y", "yes", "是"].contains(&answer.as_str());
        Ok((1..=count).filter(|_| agreed).collect())
    }

    fn answer(&self, question: &str) -> Result<String, Stop> {
        self.console.ask(question).ok_or_else(|| {
            Stop::Refused(words!(
                self.language,
                "no answer came, so nothing was changed. In a script, add --yes.",
                "没有收到回答，未做任何改动。在脚本中请加 --yes。"
            ))
        })
    }
}

fn selection(answer: &str, count: usize) -> Option<Vec<usize>> {
    match answer {
        "" => Some(vec![1]),
        "a" | "all" => Some((1..=count).collect()),
        "q" | "n" => Some(Vec::new()),
        _ => {
            let words = answer
                .split([' ', ',', '，', '、'])
                .filter(|word| !word.is_empty());
            words
                .map(|word| {
                    word.parse()
                        .ok()
                        .filter(|number| (1..=count).contains(number))
                })
                .collect()
        }
    }
}
