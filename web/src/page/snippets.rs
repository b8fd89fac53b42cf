//! HTML that shows a document on another site, with its answer and the detail that is open.

use ldscope_protocol::document::{Document, Fields, Tab};
use ldscope_protocol::share::{self, LinkError};

/// The document's fields, and the panels that show what the page does.
fn attributes(document: &Document, tab: Tab) -> Fields {
    let ir = if document.is_code_only() { "" } else { "ir," };
    let mut panels = format!("summary,{ir}table,{}", tab.name());
    if tab != Tab::Notes {
        panels += ",notes";
    }
    let mut shown = document.clone();
    shown.view.tab = Some(tab);
    [shown.fields(), vec![("panels".to_owned(), panels)]].concat()
}

/// Besides markup, this hides `{{` and `{%` from the templates that sites are built with.
fn escape(text: &str) -> String {
    let plain = text.replace('&', "&amp;").replace('<', "&lt;");
    plain.replace("{%", "&#123;%").replace("{{", "&#123;&#123;")
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;").replace('\n', "&#10;"))
}

/// Markdown leaves it alone, because it opens with a block's tag and has no blank line.
pub fn element(module: &str, document: &Document, tab: Tab) -> String {
    let attributes = attributes(document, tab);
    let attributes: String =
        attributes.iter().map(|(name, value)| attribute(name, value)).collect();
    // HTML drops the first line feed after `<pre>`.
    let mut text = String::new();
    for line in escape(&document.text).split('\n') {
        text += if line.trim().is_empty() { "&#10;" } else { "\n" };
        text += line.trim_end_matches('\r');
    }
    format!(
        "<script type=\"module\"{}></script>\n<div><ldscope-demo{attributes}><pre>{text}</pre></ldscope-demo></div>",
        attribute("src", module)
    )
}

/// `script` fits its height to the demo, on a site that allows that.
pub fn iframe(
    page: &str,
    script: &str,
    document: &Document,
    tab: Tab,
) -> Result<String, LinkError> {
    let fragment = share::write(&document.text, &attributes(document, tab))?;
    let (source, script) =
        (attribute("src", &format!("{page}#{fragment}")), attribute("src", script));
    Ok(format!(
        "<iframe{source} title=\"ldscope demo\" width=\"100%\" height=\"1200\" loading=\"lazy\"></iframe>\n\
         <script async{script}></script>"
    ))
}

#[cfg(test)]
mod tests;
