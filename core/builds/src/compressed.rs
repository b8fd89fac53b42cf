//! A compressed offload bundle. It is inflated as a stream, one code object in memory at a time.

use std::io::{self, BufReader, Read};

use super::Problem;
use super::bundle::{self, cut_short};
use super::bytes::{Window, past_the_end, read_number, within_limit};
use ldscope_base::limits::{MAX_INFLATED_BYTES, MAX_INFLATION, MAX_INPUT_BYTES};

pub const MAGIC: &[u8] = b"CCOB";

/// A bundle this small may inflate by any factor: most of it is padding.
const SMALL_BUNDLE: u64 = 1 << 20;

#[derive(Clone, Copy)]
enum Method {
    Zlib,
    Zstd,
}

#[derive(Clone, Copy)]
pub struct Compressed<'a> {
    method: Method,
    stream: Window<'a>,
    inflated_size: u64,
    /// With its header.
    pub size: u64,
}

impl<'a> Compressed<'a> {
    /// The bundle that `window` starts with.
    pub fn parse(window: Window<'a>) -> Result<Self, Problem> {
        let head = window.head(32)?;
        let mut rest = head.get(MAGIC.len()..).unwrap_or_default();
        let mut field = |width| read_number(&mut rest, width).map_err(cut_short);
        let (version, method) = (field(2)?, field(2)?);
        let (size, inflated_size) = match version {
            1 => (None, field(4)?),
            2 => (Some(field(4)?), field(4)?),
            3 => (Some(field(8)?), field(8)?),
            _ => return Err(unknown("version", version)),
        };
        let _hash = field(8)?;
        let header_size = (head.len() - rest.len()) as u64;
        let method = match method {
            0 => Method::Zlib,
            1 => Method::Zstd,
            _ => return Err(unknown("method", method)),
        };

        let whole = window.part(0, size.unwrap_or(window.size()), "a compressed bundle")?;
        let stream = whole.after(header_size);
        let most =
            stream.size().saturating_mul(MAX_INFLATION).clamp(SMALL_BUNDLE, MAX_INFLATED_BYTES);
        if inflated_size > most {
            return Err(Problem::limit(format!(
                "a compressed bundle of {} bytes would inflate to {inflated_size}; the limit is \
                 {MAX_INFLATION} times its size, and {} GiB",
                whole.size(),
                MAX_INFLATED_BYTES >> 30
            )));
        }
        let mut bundle =
            Self { method, stream, inflated_size, size: whole.size().max(header_size) };
        if size.is_none() {
            bundle.size = header_size + bundle.measure_stream()?;
        }
        Ok(bundle)
    }

    /// Version 1 does not state its size, so only inflating it finds where the next one starts.
    fn measure_stream(self) -> Result<u64, Problem> {
        let mut input = BufReader::new(self.stream.reader());
        let mut inflated = self.inflate(&mut input)?.take(self.inflated_size + 1);
        if io::copy(&mut inflated, &mut io::sink()).map_err(cut_short)? != self.inflated_size {
            return Err(Problem::broken("a compressed bundle does not have the size it states"));
        }
        drop(inflated);
        Ok(io::Seek::stream_position(&mut input)?)
    }

    fn inflate<'r>(self, input: impl io::BufRead + 'r) -> Result<Box<dyn Read + 'r>, Problem> {
        Ok(match self.method {
            Method::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(input)),
            Method::Zstd => {
                // The decoder sets a whole window aside, and none need be larger than the content.
                let window = self.inflated_size.next_power_of_two().max(8 * SMALL_BUNDLE);
                let window = window.min(MAX_INPUT_BYTES as u64 * 4);
                let decoder =
                    ruzstd::decoding::StreamingDecoder::new_with_max_window_size(input, window);
                Box::new(decoder.map_err(|error| cut_short(io::Error::other(error)))?)
            }
        })
    }

    pub fn for_each_entry(
        self,
        mut visit: impl FnMut(Window) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let input = BufReader::with_capacity(1 << 16, self.stream.reader());
        let mut inflated = self.inflate(input)?.take(self.inflated_size);
        let contents = bundle::contents(&mut inflated)?;
        if contents.end > self.inflated_size {
            return Err(past_the_end("a bundle's entry"));
        }
        let (mut position, mut entry) = (contents.table_end, Vec::new());
        for (offset, size) in contents.device_code {
            within_limit(size, MAX_INPUT_BYTES)?;
            let mut gap = inflated.by_ref().take(offset - position);
            io::copy(&mut gap, &mut io::sink()).map_err(cut_short)?;
            entry.clear();
            inflated.by_ref().take(size).read_to_end(&mut entry).map_err(cut_short)?;
            visit(Window::new(&entry.as_slice()).part(0, size, "a bundle's entry")?)?;
            position = offset + size;
        }
        Ok(())
    }
}

fn unknown(what: &str, value: u64) -> Problem {
    Problem::broken(format!("a compressed bundle has {what} {value}, which ldscope does not know"))
}
