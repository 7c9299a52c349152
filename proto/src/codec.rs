//! The binary encoding of socket frames and stored records. No other module names bincode.

use std::io::{self, Read};

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most that one request's parameters may hold.
pub const PARAMS_LIMIT: usize = 12 << 20;
/// The most that a client may send in one frame or line, its environment included.
pub const REQUEST_LIMIT: usize = 16 << 20;
/// The most that an answer or a stored record may hold.
pub const VALUE_LIMIT: usize = 512 << 20;

/// Without a limit, a few bad bytes can ask for an allocation that aborts the process.
fn limited() -> impl Config {
    config::standard().with_limit::<VALUE_LIMIT>()
}

fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, limited()).map_err(invalid)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    match bincode::serde::decode_from_slice(bytes, limited()).map_err(invalid)? {
        (value, used) if used == bytes.len() => Ok(value),
        _ => Err(invalid("bytes follow the value")),
    }
}

/// A frame is its length in four little-endian bytes, then the encoded value.
pub fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = encode(value)?;
    let length = u32::try_from(body.len()).map_err(invalid)?;
    Ok([&length.to_le_bytes()[..], &body].concat())
}

pub fn frame_length(header: [u8; 4], limit: usize) -> io::Result<usize> {
    let length = u32::from_le_bytes(header) as usize;
    if length > limit {
        return Err(invalid(format!("a frame of {length} bytes exceeds the limit of {limit}")));
    }
    Ok(length)
}

pub fn read_frame<T: DeserializeOwned>(reader: &mut impl Read) -> io::Result<T> {
    let mut header = [0; 4];
    reader.read_exact(&mut header)?;
    let mut body = vec![0; frame_length(header, VALUE_LIMIT)?];
    reader.read_exact(&mut body)?;
    decode(&body)
}

/// FNV-1a: the same in every release, and able to run at compile time.
pub(crate) const fn stable_hash(mut parts: &[&[u8]]) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    while let [part, later_parts @ ..] = parts {
        let mut bytes = *part;
        while let [byte, later_bytes @ ..] = bytes {
            hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            bytes = later_bytes;
        }
        parts = later_parts;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_reads_back() {
        let bytes = frame(&("docket", 7_u64)).unwrap();
        assert_eq!(read_frame::<(String, u64)>(&mut &bytes[..]).unwrap(), ("docket".into(), 7));
    }

    #[test]
    fn absurd_lengths_are_errors() {
        assert!(decode::<String>(&[253, 255, 255, 255, 255, 255, 255, 255, 127]).is_err());
        let past = (512_u32 << 20) + 1;
        let error = read_frame::<String>(&mut &past.to_le_bytes()[..]).unwrap_err();
        assert!(error.to_string().ends_with("the limit of 536870912"));
    }
}
