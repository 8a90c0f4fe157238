//! A static host on loopback. It sends no header but a file's type and length.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, Server};

pub(crate) fn serve(folder: &Path, port: u16) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("port {port} cannot be listened on: {error}"))?;
    println!("http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let path =
            file_at(request.url()).map(|path| folder.join(path)).filter(|path| path.is_file());
        // A browser that hangs up is no reason to stop.
        _ = match path.and_then(|path| Some((File::open(&path).ok()?, content_type(&path)?))) {
            Some((file, kind)) => request.respond(
                Response::from_file(file).with_header(kind).with_chunked_threshold(usize::MAX),
            ),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}

/// The file that an address names, unless that is outside the folder.
fn file_at(url: &str) -> Option<PathBuf> {
    let named = percent_decode_str(url.split('?').next()?).decode_utf8().ok()?;
    let index = if named.ends_with('/') { "index.html" } else { "" };
    let path = PathBuf::from(format!("{}{index}", named.strip_prefix('/')?));
    path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
}

fn content_type(path: &Path) -> Option<Header> {
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_leads_out_of_the_folder() {
        let inside = ["/", "/a/b%20c.ttr?x=1"].map(file_at);
        assert_eq!(inside, ["index.html", "a/b c.ttr"].map(|path| Some(path.into())));
        assert_eq!(
            ["/../a", "/a/%2e%2e/%2E%2E/b", "//etc/a", "/%2Fetc"].map(file_at),
            [const { None }; 4]
        );
    }
}
