//! The built site, with its real worker and editor, in an iframe. `make test` copies it to
//! tests/site, where the runner serves it.

use wasm_bindgen::prelude::*;

pub const EDITOR: &str = r#"[aria-label="LLVM IR"]"#;
pub const LOWERED: &str = r#"[aria-label="Lowered IR"]"#;

// A selector may be `HOST >> INNER`, to look inside a shadow root. Methods wait for their element.
#[wasm_bindgen(module = "/browser/driver.js")]
extern "C" {
    #[wasm_bindgen(js_name = openSite, catch)]
    async fn open_site(path: &str, html: &str) -> Result<JsValue, JsValue>;

    type Driver;

    #[wasm_bindgen(method)]
    fn texts(this: &Driver, selector: &str) -> Vec<String>;
    #[wasm_bindgen(method, catch)]
    async fn see(this: &Driver, selector: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = seeNo)]
    async fn see_no(this: &Driver, selector: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn settled(this: &Driver) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn click(this: &Driver, selector: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn fill(this: &Driver, label: &str, value: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn press(this: &Driver, selector: &str, key: &str, ctrl: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn insert(this: &Driver, selector: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn paste(this: &Driver, selector: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn drop(this: &Driver, bytes: Vec<u8>) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn reload(this: &Driver) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn run(this: &Driver, body: &str, argument: &str) -> Result<JsValue, JsValue>;
}

pub struct Site(Driver);

impl Site {
    /// Opens a page of the site, with empty storage.
    pub async fn open(path: &str) -> Self {
        Self(open_site(path, "").await.unwrap().unchecked_into())
    }

    /// Opens someone else's page, which has loaded the module.
    pub async fn host(body: &str) -> Self {
        let html = format!(r#"<script type="module" src="/site/ldscope.js"></script>{body}"#);
        Self(open_site("", &html).await.unwrap().unchecked_into())
    }

    /// Opens the playground and replaces its text.
    pub async fn with_ir(ir: &str) -> Self {
        let site = Self::open("index.html").await;
        site.replace_ir(ir).await;
        site
    }

    pub async fn replace_ir(&self, ir: &str) {
        self.paste(EDITOR, ir).await;
        self.0.settled().await.unwrap();
    }

    /// The text or value of each element that matches now.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.0.texts(selector)
    }

    /// Waits until some matching element contains the text, and fails if none comes to.
    pub async fn see(&self, selector: &str, text: &str) {
        self.0.see(selector, text).await.unwrap();
    }

    pub async fn see_no(&self, selector: &str, text: &str) {
        self.0.see_no(selector, text).await.unwrap();
    }

    pub async fn click(&self, selector: &str, text: &str) {
        self.0.click(selector, text).await.unwrap();
    }

    /// Sets the input or picker with this label, and waits for the answer.
    pub async fn fill(&self, label: &str, value: &str) {
        self.0.fill(label, value).await.unwrap();
    }

    /// Brings a GPU into view, through its menu.
    pub async fn choose_gpu(&self, gpu: &str) {
        self.click("[popovertarget=gpu-in-view]", "GPU").await;
        self.click("#gpu-in-view .menu-item", gpu).await;
        self.0.settled().await.unwrap();
    }

    pub async fn press(&self, selector: &str, key: &str) {
        let plain = key.trim_start_matches("Ctrl+");
        self.0.press(selector, plain, plain != key).await.unwrap();
    }

    /// Types at the cursor.
    pub async fn insert(&self, selector: &str, text: &str) {
        self.0.insert(selector, text).await.unwrap();
    }

    /// Selects all and pastes.
    pub async fn paste(&self, selector: &str, text: &str) {
        self.0.paste(selector, text).await.unwrap();
    }

    pub async fn drop_file(&self, bytes: Vec<u8>) {
        self.0.drop(bytes).await.unwrap();
    }

    pub async fn reload(&self) {
        self.0.reload().await.unwrap();
    }

    /// Runs the body of an async function in the page, with one `argument`.
    pub async fn run(&self, body: &str, argument: &str) -> String {
        self.0.run(body, argument).await.unwrap().as_string().unwrap()
    }

    /// The figures in one GPU's row of the table, from the encoding granule to the waste.
    pub async fn figures(&self, gpu: &str) -> Vec<String> {
        let script = "const rows = [...document.querySelectorAll('.gpus tbody tr')];
            const row = rows.find((row) => row.querySelector('button').textContent === argument);
            const titles = [...row.closest('table').rows[0].cells].map((cell) => cell.textContent);
            return ['Encoding granule', 'Field', 'Encoded', 'Allocation granule', 'Allocated', 'Waste']
                .map((title) => row.cells[titles.indexOf(title)].firstChild.textContent).join(' ');";
        let figures = self.run(script, gpu).await;
        figures.split(' ').map(str::to_owned).collect()
    }

    /// The text that the Share menu gives under a label.
    pub async fn shared(&self, label: &str) -> String {
        self.click("button", "Share").await;
        self.see("#share label", label).await;
        let script = "const labels = [...document.querySelectorAll('#share label')];
            const { value } = labels.find((l) => l.firstChild.textContent === argument).control;
            document.getElementById('share').hidePopover();
            return value;";
        self.run(script, label).await
    }

    /// What a button of the Share menu puts on the clipboard.
    pub async fn copied(&self, button: &str) -> String {
        let spy = "navigator.clipboard.writeText = async (text) => { window.copied = text; };";
        self.run(spy, "").await;
        self.click("button", "Share").await;
        self.click("#share button", button).await;
        self.see(".notice", "copied").await;
        self.click(".notice button", "Dismiss").await;
        self.run("return window.copied;", "").await
    }
}
