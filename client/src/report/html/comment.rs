//! A comment's Markdown as HTML that runs nothing, loads nothing and cannot pose as the page.

use askama::filters::Safe;
use docket_base::escape::printable;
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream,
};

use super::text::is_web_address;

pub fn render(markdown: &str) -> Safe<String> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut filter = Filter::default();
    TextMergeStream::new(parser).for_each(|event| filter.take(event));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, filter.kept.into_iter());
    Safe(html)
}

#[derive(Default)]
struct Filter<'a> {
    kept: Vec<Event<'a>>,
    /// For each link or image that is open, whether it became a link.
    links: Vec<bool>,
    is_in_code: bool,
}

impl<'a> Filter<'a> {
    fn take(&mut self, event: Event<'a>) {
        match event {
            Event::Text(text) if !self.is_in_code && self.links.is_empty() => self.prose(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Code(code) => self.kept.push(Event::Code(printable(&code).into())),
            // As GitHub shows comments.
            Event::SoftBreak => self.kept.push(Event::HardBreak),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            other => self.kept.push(other),
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        let tag = match tag {
            Tag::Link { dest_url, .. } => return self.open_link(&dest_url),
            Tag::Image { dest_url, .. } => {
                self.open_link(&dest_url);
                return self.text("[image] ");
            }
            Tag::Heading { .. } => {
                return self.kept.extend([Tag::Paragraph, Tag::Strong].map(Event::Start));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(ref language)) if &**language == "suggestion" => {
                tag
            }
            // Any other language would become a class of the commenter's choosing.
            Tag::CodeBlock(_) | Tag::HtmlBlock => Tag::CodeBlock(CodeBlockKind::Indented),
            // Alignment needs inline styles, which the page's policy forbids.
            Tag::Table(columns) => Tag::Table(vec![Alignment::None; columns.len()]),
            other => other,
        };
        self.is_in_code = matches!(tag, Tag::CodeBlock(_));
        self.kept.push(Event::Start(tag));
    }

    fn end(&mut self, tag: TagEnd) {
        self.is_in_code = false;
        match tag {
            TagEnd::Link | TagEnd::Image => self.close_link(),
            TagEnd::Heading(_) => {
                self.kept.extend([TagEnd::Strong, TagEnd::Paragraph].map(Event::End));
            }
            TagEnd::HtmlBlock => self.kept.push(Event::End(TagEnd::CodeBlock)),
            other => self.kept.push(Event::End(other)),
        }
    }

    fn open_link(&mut self, url: &str) {
        let is_kept = is_web_address(url) && !self.links.contains(&true);
        self.links.push(is_kept);
        if is_kept {
            let (dest_url, title, id) = (url.to_owned().into(), "".into(), "".into());
            let link = Tag::Link { link_type: LinkType::Inline, dest_url, title, id };
            self.kept.push(Event::Start(link));
        }
    }

    fn close_link(&mut self) {
        if self.links.pop() == Some(true) {
            self.kept.push(Event::End(TagEnd::Link));
        }
    }

    fn text(&mut self, text: &str) {
        let lines: Vec<_> =
            text.split('\n').map(|line| printable(line.trim_end_matches('\r'))).collect();
        self.kept.push(Event::Text(lines.join("\n").into()));
    }

    /// Text in which bare addresses become links.
    fn prose(&mut self, text: &str) {
        for word in text.split_inclusive(char::is_whitespace) {
            let (before, rest) = word.split_at(word.find("http").unwrap_or_default());
            let url = rest.trim_end().trim_end_matches(['.', ',', ':', ';', '!', '?', ')', '"']);
            if is_web_address(url) {
                self.text(before);
                self.open_link(url);
                self.text(url);
                self.close_link();
                self.text(&rest[url.len()..]);
            } else {
                self.text(word);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    fn html(markdown: &str) -> String {
        super::render(markdown).0.replace('\n', "")
    }

    #[test]
    fn ordinary_markdown_is_kept() {
        assert_eq!(
            html("*Use* `a<b`\r\n(https://x.example/a_b).\n```suggestion\nhttp://x.example\n```"),
            "<p><em>Use</em> <code>a&lt;b</code><br />\
             (<a href=\"https://x.example/a_b\">https://x.example/a_b</a>).</p>\
             <pre><code class=\"language-suggestion\">http://x.example</code></pre>"
        );
    }

    #[test]
    fn html_is_shown_as_text() {
        assert_eq!(
            html("<script>x</script>"),
            "<pre><code>&lt;script&gt;x&lt;/script&gt;</code></pre>"
        );
        assert_eq!(html("a <b onclick=x> &#x202E;"), "<p>a &lt;b onclick=x&gt; �</p>");
    }

    #[test]
    fn only_web_addresses_are_linked_and_images_are_not_loaded() {
        assert_eq!(html("[a](java&#115;cript:x) [b](#c) <d@x.example>"), "<p>a b d@x.example</p>");
        assert_eq!(
            html("![a](http://x.example/a) [![b](http://x.example/b)](http://x.example/c)"),
            "<p><a href=\"http://x.example/a\">[image] a</a> \
             <a href=\"http://x.example/c\">[image] b</a></p>"
        );
    }

    #[test]
    fn a_comment_adds_no_heading_class_or_style() {
        assert_eq!(html("# a\n```b\n```"), "<p><strong>a</strong></p><pre><code></code></pre>");
        assert!(html("|a|\n|-:|\n|b|").contains("<th>a</th>"));
    }
}
