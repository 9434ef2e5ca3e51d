//! Turns text into a flat list of nodes that point into it. A node's descendants follow it.

use crate::ReadError;

const MAX_NESTING: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    Plain(Span),
    /// The span leaves out the quotes.
    SingleQuoted(Span),
    DoubleQuoted(Span),
    /// `end` is the node after its last descendant.
    Map {
        end: u32,
    },
    List {
        end: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub key: Span,
    pub content: Content,
}

type Parsed<T = ()> = Result<T, ReadError>;

pub(super) struct Parser<'a> {
    whole: &'a [u8],
    /// The text up to the end of the current document.
    bytes: &'a [u8],
    position: usize,
    /// The column of `position` at the start of an entry; `None` at the document's end.
    indent: Option<usize>,
    nesting: usize,
    nodes: Vec<Node>,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

impl<'a> Parser<'a> {
    pub fn new(whole: &'a [u8]) -> Self {
        Self { whole, bytes: whole, position: 0, indent: None, nesting: 0, nodes: Vec::with_capacity(whole.len() / 24) }
    }

    pub fn finish(mut self) -> Vec<Node> {
        self.nodes.shrink_to_fit();
        self.nodes
    }

    /// Parses the map between two offsets, and returns its node.
    pub fn document(&mut self, start: usize, end: usize) -> Parsed<usize> {
        self.bytes = self.whole.get(..end).unwrap_or_default();
        self.position = start;
        self.skip_to_content();
        let root = self.nodes.len();
        if self.indent != Some(0) {
            return Err(self.error("expected a key at the start of the line"));
        }
        self.block_map(Span::default(), 0)?;
        match self.indent {
            None => Ok(root),
            Some(_) => Err(self.error("the indentation matches no earlier line")),
        }
    }

    #[cold]
    fn error(&self, problem: &'static str) -> ReadError {
        let line = super::line_at(self.whole, self.position);
        ReadError::Syntax { line, problem }
    }

    fn at(&self, position: usize) -> Option<u8> {
        self.bytes.get(position).copied()
    }

    fn peek(&self) -> Option<u8> {
        self.at(self.position)
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&wanted) {
            self.position += 1;
        }
    }

    fn skip_to_line_end(&mut self) {
        let rest = self.rest();
        self.position += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    }

    fn is_blank(&self, position: usize) -> bool {
        self.at(position).is_none_or(|byte| byte.is_ascii_whitespace())
    }

    fn at_dash(&self) -> bool {
        self.peek() == Some(b'-') && self.is_blank(self.position + 1)
    }

    /// From the start or the end of a line, moves to the next content.
    fn skip_to_content(&mut self) {
        let mut line_start = self.position;
        self.indent = loop {
            match self.peek() {
                None => break None,
                Some(b'\n') => line_start = self.position + 1,
                Some(b'#') if self.position == line_start => {
                    self.skip_to_line_end();
                    continue;
                }
                Some(byte) if is_space(byte) => {}
                Some(_) => break Some(self.position - line_start),
            }
            self.position += 1;
        };
    }

    /// The span from `start` to here, without trailing white space.
    fn trimmed(&self, start: usize) -> Span {
        let text = self.bytes.get(start..self.position).unwrap_or_default();
        Span::new(start, start + text.trim_ascii_end().len())
    }

    fn push(&mut self, key: Span, content: Content) {
        self.nodes.push(Node { key, content });
    }

    /// Adds a map or a list, whose children `fill` adds.
    fn collection(&mut self, key: Span, content: Content, fill: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MAX_NESTING {
            return Err(self.error("values are nested more than 100 deep"));
        }
        let node = self.nodes.len();
        self.push(key, content);
        self.nesting += 1;
        fill(self)?;
        self.nesting -= 1;
        let after = self.nodes.len() as u32;
        if let Some(Content::Map { end } | Content::List { end }) =
            self.nodes.get_mut(node).map(|node| &mut node.content)
        {
            *end = after;
        }
        Ok(())
    }

    /// The key that starts here, if one does, and the offset after its colon.
    fn key(&self) -> Option<(Span, usize)> {
        let start = self.position;
        if let b'\'' | b'"' = self.peek()? {
            let close = self.closing_quote()?;
            let is_key = self.at(close + 1) == Some(b':');
            return is_key.then_some((Span::new(start + 1, close), close + 2));
        }
        let mut position = start;
        loop {
            match self.at(position)? {
                b'\n' => return None,
                b':' if self.is_blank(position + 1) => {
                    return Some((Span::new(start, position), position + 1));
                }
                _ => position += 1,
            }
        }
    }

    fn block_map(&mut self, key: Span, indent: usize) -> Parsed {
        self.collection(key, Content::Map { end: 0 }, |parser| {
            while parser.indent == Some(indent) && !parser.at_dash() {
                let Some((key, after)) = parser.key() else {
                    return Err(parser.error("expected `key: value`"));
                };
                parser.position = after;
                parser.map_value(key, indent)?;
            }
            Ok(())
        })
    }

    fn map_value(&mut self, key: Span, indent: usize) -> Parsed {
        self.skip_while(is_space);
        if !matches!(self.peek(), None | Some(b'\n')) {
            return self.inline(key, indent);
        }
        self.skip_to_content();
        match self.indent {
            Some(next) if next > indent => return self.block(key, next, indent),
            Some(next) if next == indent && self.at_dash() => return self.block_list(key, indent),
            _ => self.push(key, Content::Plain(Span::default())),
        }
        Ok(())
    }

    fn block_list(&mut self, key: Span, indent: usize) -> Parsed {
        self.collection(key, Content::List { end: 0 }, |parser| {
            while parser.indent == Some(indent) && parser.at_dash() {
                let line_start = parser.position - indent;
                parser.position += 1;
                parser.skip_while(is_space);
                if matches!(parser.peek(), None | Some(b'\n')) {
                    parser.skip_to_content();
                } else {
                    parser.indent = Some(parser.position - line_start);
                }
                match parser.indent {
                    Some(next) if next > indent => parser.block(Span::default(), next, indent)?,
                    _ => parser.push(Span::default(), Content::Plain(Span::default())),
                }
            }
            Ok(())
        })
    }

    /// Any value that starts at `column`, inside an entry at `indent`.
    fn block(&mut self, key: Span, column: usize, indent: usize) -> Parsed {
        if self.at_dash() {
            self.block_list(key, column)
        } else if !matches!(self.peek(), Some(b'{' | b'[')) && self.key().is_some() {
            self.block_map(key, column)
        } else {
            self.inline(key, indent)
        }
    }

    /// A scalar or a flow collection. Either may wrap onto further lines.
    fn inline(&mut self, key: Span, indent: usize) -> Parsed {
        if !matches!(self.peek(), Some(b'{' | b'[' | b'\'' | b'"')) {
            return self.plain(key, indent);
        }
        self.flow_value(key)?;
        self.skip_while(is_space);
        if !matches!(self.peek(), None | Some(b'\n')) {
            return Err(self.error("text follows the end of a value"));
        }
        self.skip_to_content();
        Ok(())
    }

    fn plain(&mut self, key: Span, indent: usize) -> Parsed {
        let start = self.position;
        loop {
            self.skip_to_line_end();
            let span = self.trimmed(start);
            self.skip_to_content();
            if self.indent.is_none_or(|next| next <= indent) {
                self.push(key, Content::Plain(span));
                return Ok(());
            }
            if !matches!(self.peek(), Some(b'\'' | b'"')) && self.key().is_some() {
                return Err(self.error("a key is indented under a value"));
            }
        }
    }

    /// The offset of the quote that closes the one here.
    fn closing_quote(&self) -> Option<usize> {
        let quote = self.peek()?;
        let mut position = self.position + 1;
        loop {
            position += memchr::memchr2(quote, b'\\', self.bytes.get(position..)?)?;
            position += match (quote, self.at(position)?) {
                (b'"', b'\\') => 2,
                (_, b'\\') => 1,
                (b'\'', _) if self.at(position + 1) == Some(b'\'') => 2,
                _ => return Some(position),
            };
        }
    }

    fn flow_value(&mut self, key: Span) -> Parsed {
        let start = self.position;
        let content = match self.peek() {
            Some(b'{') => return self.flow_collection(key, Content::Map { end: 0 }, b'}'),
            Some(b'[') => return self.flow_collection(key, Content::List { end: 0 }, b']'),
            Some(quote @ (b'\'' | b'"')) => {
                let Some(close) = self.closing_quote() else {
                    return Err(self.error("a quote is never closed"));
                };
                self.position = close + 1;
                match quote {
                    b'"' => Content::DoubleQuoted(Span::new(start + 1, close)),
                    _ => Content::SingleQuoted(Span::new(start + 1, close)),
                }
            }
            _ => {
                self.skip_while(|byte| !matches!(byte, b',' | b'}' | b']' | b'{'));
                Content::Plain(self.trimmed(start))
            }
        };
        self.push(key, content);
        Ok(())
    }

    fn flow_collection(&mut self, key: Span, content: Content, close: u8) -> Parsed {
        self.collection(key, content, |parser| {
            parser.position += 1;
            loop {
                parser.skip_while(|byte| byte.is_ascii_whitespace());
                if parser.peek() == Some(close) {
                    parser.position += 1;
                    return Ok(());
                }
                let key = match content {
                    Content::Map { .. } => parser.flow_key()?,
                    _ => Span::default(),
                };
                parser.flow_value(key)?;
                parser.skip_while(|byte| byte.is_ascii_whitespace());
                match parser.peek() {
                    Some(b',') => parser.position += 1,
                    Some(byte) if byte == close => {}
                    _ => return Err(parser.error("a bracket is never closed")),
                }
            }
        })
    }

    fn flow_key(&mut self) -> Parsed<Span> {
        let start = self.position;
        self.skip_while(|byte| !matches!(byte, b':' | b',' | b'}'));
        if self.peek() != Some(b':') {
            return Err(self.error("expected `key: value` inside the braces"));
        }
        let key = self.trimmed(start);
        self.position += 1;
        self.skip_while(|byte| byte.is_ascii_whitespace());
        Ok(key)
    }
}
