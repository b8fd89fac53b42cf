//! The user's source and the kernel's machine code, side by side, where the opened files have them.

mod machine;
mod source;

use yew::prelude::*;

use self::machine::MachineCode;
use self::source::{SourceCode, opened_sources};
use crate::session::SessionProps;

#[component]
pub fn Listings(SessionProps { session }: &SessionProps) -> Html {
    let is_assembly = session.state.answer.as_ref().is_some_and(|it| it.form.is_assembly());
    let build = session.state.document().build;
    let has_code = is_assembly
        || session.opened.as_ref().is_some_and(|it| !it.files.code_of(build).is_empty());
    let has_source = !opened_sources(session).is_empty();
    html! {
        <section class={classes!("code", "listings", (has_code != has_source).then_some("alone"))}
            aria-label="Source and machine code" hidden={!has_code && !has_source}>
            <div class="listing" hidden={!has_source}>
                if has_source {
                    <SourceCode session={session.clone()} />
                }
            </div>
            <div class="listing" hidden={!has_code}>
                if has_code {
                    <MachineCode session={session.clone()} />
                }
            </div>
        </section>
    }
}
