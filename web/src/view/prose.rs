//! Sets the core's sentences, which name flags, for a reader who has controls instead.

use yew::prelude::*;

use super::words;

/// The flags whose controls a demo has too.
const IN_DEMOS: [&str; 5] = ["gpu", "strategy", "dynamic-lds", "workgroups", "arg"];

/// Sets what stands between backticks as code, and lets `prose` draw the rest.
pub fn marked_up(text: &str, prose: &dyn Fn(&str) -> Html) -> Html {
    if !text.contains("`--") {
        return pieces(text, prose);
    }
    let advice = |sentence: &str| {
        let (before, hint, after) = split_at_hint(sentence).unwrap_or((sentence, "", ""));
        let is_for_page = |part: &str| flags(part).any(is_page_only);
        let class = (is_for_page(before) || is_for_page(after)).then_some("page-only");
        html! {
            <span class={classes!("advice", class)}>
                {pieces(before, prose)}
                if let Some(control) = control(hint).filter(|_| name_of(hint) != "arg") {
                    <span class={classes!(is_page_only(hint).then_some("page-only"))}>{" ("}{control}{")"}</span>
                }
                {pieces(after, prose)}
            </span>
        }
    };
    followable(text).map(advice).collect()
}

/// The sentences that can be followed on the page, which takes no file for a buffer and no step limit.
pub fn followable(text: &str) -> impl Iterator<Item = &str> {
    let lacks_control = |flag: &str| flag.ends_with("=@FILE") || flag == "max-steps";
    text.split_inclusive(". ").filter(move |sentence| !flags(sentence).any(lacks_control))
}

fn pieces(text: &str, prose: &dyn Fn(&str) -> Html) -> Html {
    let piece = |(index, piece): (usize, &str)| match piece.strip_prefix("--").and_then(control) {
        _ if index % 2 == 0 => prose(piece),
        Some(control) => control,
        None => html! { <code>{piece}</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

/// Each without its dashes, and with its value.
fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split("`--").skip(1).filter_map(|rest| rest.split('`').next())
}

fn name_of(flag: &str) -> &str {
    flag.split(' ').next().unwrap_or(flag)
}

fn is_page_only(flag: &str) -> bool {
    words::option_label(name_of(flag)).is_some() && !IN_DEMOS.contains(&name_of(flag))
}

/// Around a flag that stands alone in brackets, as a hint that the sentence can do without.
fn split_at_hint(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(" (`--")?;
    let (flag, after) = rest.split_once('`')?;
    Some((before, flag, after.strip_prefix(')')?))
}

/// The control that stands for a flag, and any value to type into it.
fn control(flag: &str) -> Option<Html> {
    let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
    if name == "arg" {
        return value.strip_suffix("=VALUE").map(|which| html! { <i>{"argument "}{which}</i> });
    }
    let label = words::option_label(name)?;
    Some(html! {
        <>
            <i>{label}</i>
            if !value.is_empty() && !value.contains(char::is_uppercase) {
                {" "}<code>{value}</code>
            }
        </>
    })
}
