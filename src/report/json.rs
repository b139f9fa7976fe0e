//! Writes JSON.

use std::io;

use serde::Serialize;

use super::Report;

/// Most of what a serialiser writes is a few bytes long, and V8 leaves WebAssembly for every copy of memory.
struct ShortWrites(Vec<u8>);

impl io::Write for ShortWrites {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() <= 12 {
            bytes.iter().for_each(|&byte| self.0.push(byte));
        } else {
            self.0.extend_from_slice(bytes);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// JSON on one line.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let mut writer = ShortWrites(Vec::with_capacity(512));
    serde_json::to_writer(&mut writer, value).expect("reports have only string keys");
    String::from_utf8(writer.0).expect("JSON is UTF-8")
}

/// What serialising the report gives, without reading its details to write them again.
pub(crate) fn report_line(report: &Report) -> String {
    let Report {
        schema,
        kind,
        file,
        verdict,
        findings,
        omitted,
        suppressed,
        needs,
        details,
        is_also_open: _,
    } = report;
    let file = file.as_ref().map(|file| format!(r#","file":{}"#, json_line(file))).unwrap_or_default();
    let omitted =
        if omitted.is_empty() { String::new() } else { format!(r#","omitted":{}"#, json_line(omitted)) };
    let suppressed = suppressed.map(|count| format!(r#","suppressed":{count}"#)).unwrap_or_default();
    format!(
        r#"{{"schema":{},"kind":"{}"{file},"verdict":"{}","findings":{}{omitted}{suppressed},"needs":{},"details":{}}}"#,
        json_line(schema),
        kind.name(),
        verdict.name(),
        json_line(findings),
        json_line(needs),
        details.json(),
    )
}
