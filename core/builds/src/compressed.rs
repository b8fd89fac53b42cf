//! Compressed offload bundles and code objects. One code object is in memory at a time.

use std::io::{self, BufReader, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::bytes::{Window, cut_short, past_the_end, read_number, read_whole, within_limit};
use super::memory::Inflation;
use super::{Problem, bundle};
use ldscope_base::limits::MAX_INPUT_BYTES;

pub const MAGIC: &[u8] = b"CCOB";

/// The decoder sets a whole window aside. No level of zstd chooses a larger one.
const LARGEST_WINDOW: u64 = 128 << 20;

#[derive(Clone, Copy)]
enum Method {
    Zlib,
    Zstd,
}

#[derive(Clone, Copy)]
pub struct Compressed<'a> {
    method: Method,
    stream: Window<'a>,
    pub inflated_size: u64,
    /// With its header.
    pub size: u64,
}

impl<'a> Compressed<'a> {
    /// The bundle that `window` starts with.
    pub fn parse(window: Window<'a>, inflation: &Inflation) -> Result<Self, Problem> {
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
        inflation.take(inflated_size)?;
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
            Method::Zstd => Box::new(zstd(input)?),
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
        let mut position = contents.table_end;
        for (offset, size) in contents.device_code {
            let mut gap = inflated.by_ref().take(offset - position);
            io::copy(&mut gap, &mut io::sink()).map_err(cut_short)?;
            visit(Window::new(&read_whole(&mut inflated, size)?))?;
            position = offset + size;
        }
        Ok(())
    }
}

/// One code object, compressed by itself with zstd.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    stream: Window<'a>,
    pub inflated_size: u64,
}

impl<'a> Frame<'a> {
    /// Without a `size`, the frame's own header must have it.
    pub fn new(
        stream: Window<'a>,
        size: Option<u64>,
        inflation: &Inflation,
    ) -> Result<Self, Problem> {
        let inflated_size = match size {
            Some(size) => size,
            None => zstd(stream.reader())?.decoder.content_size(),
        };
        inflation.take(within_limit(inflated_size, MAX_INPUT_BYTES)? as u64)?;
        Ok(Self { stream, inflated_size })
    }

    pub fn inflate(self) -> Result<Vec<u8>, Problem> {
        read_whole(&mut zstd(BufReader::new(self.stream.reader()))?, self.inflated_size)
    }
}

fn zstd<R: Read>(input: R) -> Result<StreamingDecoder<R, FrameDecoder>, Problem> {
    StreamingDecoder::new_with_max_window_size(input, LARGEST_WINDOW)
        .map_err(|error| cut_short(io::Error::other(error)))
}

fn unknown(what: &str, value: u64) -> Problem {
    Problem::broken(format!("a compressed bundle has {what} {value}, which ldscope does not know"))
}
