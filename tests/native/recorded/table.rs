//! Reads a table of `tests/recorded`, whose README has the format.

pub struct Table<'a> {
    head: &'a str,
    gpus: Vec<&'a str>,
    cases: Vec<Case<'a>>,
}

pub struct Case<'a> {
    pub row: &'a str,
    pub ir: String,
    pub flags: String,
    /// Each release that differs from the one before it in the table, with its runs of answers.
    answers: Vec<(&'a str, &'a str)>,
}

pub struct Release<'a> {
    pub major: &'a str,
    pub gpus: Vec<&'a str>,
}

impl<'a> Table<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (head, body) = text.split_once("\n---\n").unwrap();
        let mut table = Self { head, gpus: Vec::new(), cases: Vec::new() };
        table.gpus = table.setting("gpus").iter().flat_map(|line| line.split(' ')).collect();
        let newest = table.releases()[0].major;
        for line in body.lines() {
            let (row, runs) = line.split_once(" = ").expect("the case is yet to be recorded");
            match row.strip_prefix("  ") {
                Some(release) => table.cases.last_mut().unwrap().answers.push((release, runs)),
                None => table.cases.push(table.case(row, (newest, runs))),
            }
        }
        table
    }

    pub fn setting(&self, key: &str) -> Vec<&'a str> {
        self.head.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(' ')).collect()
    }

    pub fn releases(&self) -> Vec<Release<'a>> {
        let release = |line: &'a str| {
            let is_known = |gpu: &&str| line.split(' ').all(|without| without != *gpu);
            let gpus = self.gpus.iter().copied().filter(is_known).collect();
            Release { major: line.split('.').next().unwrap(), gpus }
        };
        self.setting("release").into_iter().map(release).collect()
    }

    /// Whether each case is a function, and not a whole module.
    pub fn has_functions(&self) -> bool {
        self.setting("file").is_empty()
    }

    /// The runs of cases that can share a module.
    pub fn batches(&self) -> impl Iterator<Item = &[Case<'a>]> {
        self.cases.chunk_by(|one, next| self.has_functions() && one.flags == next.flags)
    }

    pub fn recorded(&self, case: &Case<'a>, major: &str, gpu: &str) -> &'a str {
        let (_, runs) = case.answers.iter().rfind(|(release, _)| *release >= major).unwrap();
        let position = |gpu| self.gpus.iter().position(|known| *known == gpu).unwrap();
        let holds = |run: &'a str| match run.split_once(": ") {
            Some((first, answer)) => (position(first) <= position(gpu)).then_some(answer),
            None => Some(run),
        };
        runs.rsplit(" | ").find_map(holds).unwrap()
    }

    fn case(&self, row: &'a str, newest: (&'a str, &'a str)) -> Case<'a> {
        let fill = |key| {
            let mut text = self.setting(key).join("\n");
            for (column, word) in self.setting("columns")[0].split(' ').zip(row.split(' ')) {
                text = text.replace(&format!("{{{column}}}"), &self.meaning(word));
            }
            text.replace("{name}", &format!("case{}", self.cases.len()))
        };
        let ir = match fill("file").as_str() {
            "" => fill("ir") + "\n",
            file => std::fs::read_to_string(super::folder().join(file)).unwrap(),
        };
        Case { row, ir, flags: fill("ldscope"), answers: vec![newest] }
    }

    fn meaning(&self, word: &'a str) -> String {
        let defined = |part| self.setting(&format!("let {part} =")).pop().unwrap_or(part);
        word.split('+').filter(|part| *part != "-").map(defined).collect()
    }
}
