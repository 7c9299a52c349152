//! Tells from a server's count of tokens that it dropped part of a prompt.
//!
//! Ollama keeps the end of a prompt that exceeds the context, and answers as if nothing were amiss.

use super::Prompt;

const SMALLEST_CONTEXT: usize = 2048;
/// A lower count is a placeholder, or that of a prompt which was cached whole.
const FEWEST_KEPT: usize = SMALLEST_CONTEXT / 2;
/// On average, over a whole prompt.
const MOST_BYTES_A_TOKEN: usize = 5;

/// How many tokens of a prompt a server says that it read.
#[derive(Clone, Copy)]
pub enum Count {
    /// Includes what it had cached.
    Ollama(usize),
    /// May leave out the instructions, which were cached from an earlier call.
    Other(usize),
}

impl Count {
    pub fn shows_cut(self, prompt: &Prompt) -> bool {
        let (Self::Ollama(read) | Self::Other(read)) = self;
        if read < FEWEST_KEPT {
            return false;
        }
        let sent = match self {
            Self::Ollama(_) if is_left_by_a_cut(read, prompt) => return true,
            Self::Ollama(_) => fewest_tokens(&prompt.instructions) + fewest_tokens(&prompt.data),
            Self::Other(_) => fewest_tokens(&prompt.data),
        };
        read < sent * 3 / 4
    }
}

/// A slight overflow is within the error of any estimate, but Ollama cuts to telling lengths.
fn is_left_by_a_cut(read: usize, prompt: &Prompt) -> bool {
    let is_context = |tokens: usize| tokens >= SMALLEST_CONTEXT && tokens.is_power_of_two();
    // Older versions fill the context. Newer ones keep 4 or 5 tokens and half of the rest.
    let is_half = [4, 6].iter().any(|kept| is_context(read.saturating_mul(2) - kept));
    let bytes = prompt.instructions.len() + prompt.data.len();
    is_context(read) || (is_half && bytes / MOST_BYTES_A_TOKEN >= read)
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Space,
    Mark,
}

/// Tokenizers split text into runs of one class first, so runs bound tokens where bytes do not.
fn fewest_tokens(text: &str) -> usize {
    let class = |byte: u8| match byte {
        b'0'..=b'9' => Class::Digit,
        _ if byte.is_ascii_whitespace() => Class::Space,
        _ if byte.is_ascii_punctuation() => Class::Mark,
        _ => Class::Letter,
    };
    let runs = text.as_bytes().chunk_by(|&one, &next| class(one) == class(next));
    let tokens = runs.map(|run| match class(run[0]) {
        Class::Space => 0,
        // A single mark can share a token with the word after it.
        Class::Mark => usize::from(run.len() > 1),
        // Some scripts put no space between words.
        Class::Letter | Class::Digit => 1 + run.iter().filter(|it| !it.is_ascii()).count() / 18,
    });
    tokens.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt(instructions: usize, data: &str) -> Prompt {
        Prompt {
            model: String::new(),
            instructions: "word ".repeat(instructions),
            data: data.into(),
            schema: ().into(),
        }
    }

    #[test]
    fn a_count_far_below_what_was_sent_is_a_cut() {
        for data in ["queue.push(upload); ".repeat(1000), "队列没有上限".repeat(3000)] {
            assert!(Count::Ollama(2050).shows_cut(&prompt(100, &data)));
            assert!(Count::Other(2050).shows_cut(&prompt(100, &data)));
            assert!(!Count::Other(4000).shows_cut(&prompt(100, &data)));
        }
    }

    #[test]
    fn a_context_that_ollama_filled_exactly_is_a_cut() {
        let prompt = prompt(100, &"word ".repeat(4000));
        assert!(Count::Ollama(4096).shows_cut(&prompt));
        assert!(!Count::Ollama(4100).shows_cut(&prompt) && !Count::Other(4096).shows_cut(&prompt));
    }

    #[test]
    fn half_a_context_is_a_cut_if_the_prompt_could_fill_a_whole_one() {
        let (long, short) = ("uploads ".repeat(2000), "uploads ".repeat(1000));
        for read in [2050, 2051] {
            assert!(Count::Ollama(read).shows_cut(&prompt(0, &long)));
            assert!(!Count::Ollama(read).shows_cut(&prompt(0, &short)));
        }
        assert!(!Count::Ollama(2060).shows_cut(&prompt(0, &long)));
    }

    #[test]
    fn caching_placeholders_and_long_tokens_raise_no_alarm() {
        let words = "word ".repeat(1500);
        assert!(!Count::Other(1500).shows_cut(&prompt(5000, &words)));
        assert!(!Count::Other(0).shows_cut(&prompt(0, &words)));
        assert!(!Count::Ollama(1).shows_cut(&prompt(0, &words)));
        let ruled = format!("{:80}{:=<80}", "", "").repeat(500);
        assert!(!Count::Ollama(1100).shows_cut(&prompt(0, &ruled)));
    }
}
