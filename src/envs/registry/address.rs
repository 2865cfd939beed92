use std::fmt;
use std::net::IpAddr;

use crate::engine::{Error, quoted};

/// What the address of a Space's page begins with.
const SPACES: [&str; 4] = ["huggingface.co/spaces/", "www.huggingface.co/spaces/", "hf.co/spaces/", "spaces/"];
/// People paste the address of one of these, in place of the base.
const ROUTES: [&str; 6] = ["/ws", "/web", "/docs", "/redoc", "/openapi.json", "/health"];
const LOCAL_SCHEMES: [&str; 2] = ["path:", "gymnasium:"];

/// Where an environment is reached. For a server it is the base under which its routes lie, as `http` or `https` and
/// without a last slash. For Python that the commands run, it is `path:NAME` or `gymnasium:ID`.
#[derive(Clone, PartialEq, Debug)]
pub struct Address(String);

impl Address {
    /// Whether `text` is meant as an address, a port or a Space's name, and not as an environment's id.
    pub fn is_meant(text: &str) -> bool {
        text.contains([':', '/', '.']) || text == "localhost" || text.parse::<u16>().is_ok()
    }

    /// Also reads `localhost:8000`, a bare port, a Space's name such as `owner/name`, and the address of a Space's page.
    pub fn read(text: &str) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::new(format!("{} is not a server's address: {cause}", quoted(text)));
        let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~%:/[]+=,".contains(c));
        let text = text.trim();
        if Self(text.into()).is_local() && is_plain(text) {
            return Ok(Self(text.into()));
        }
        if let Ok(port) = text.trim_start_matches(':').parse::<u16>() {
            return Ok(Self(format!("http://localhost:{port}")));
        }
        let (scheme, rest) = text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        if let Some(host) = space_host(rest, scheme.is_none()) {
            return Ok(Self(format!("https://{host}")));
        }
        let rest = ROUTES.iter().find_map(|route| rest.strip_suffix(route)).unwrap_or(rest);
        let scheme = match scheme.map(str::to_ascii_lowercase).as_deref() {
            Some("https" | "wss") => "https",
            Some("http" | "ws") | None if rest.split('/').next().is_some_and(|host| host.ends_with(".hf.space")) => {
                "https"
            }
            Some("http" | "ws") | None => "http",
            Some(_) => return Err(refusal("it must start with http, https, ws or wss")),
        };
        if rest.contains('@') {
            return Err(refusal("it cannot have a password"));
        }
        if !is_plain(rest) || !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[') {
            return Err(refusal("one looks like http://localhost:8000"));
        }
        // A server that listens everywhere prints this address, which browsers refuse.
        Ok(Self(match rest.strip_prefix("0.0.0.0") {
            Some(rest) => format!("{scheme}://127.0.0.1{rest}"),
            None => format!("{scheme}://{rest}"),
        }))
    }

    /// Whether it is Python on the user's machine, which only the commands can run.
    pub fn is_local(&self) -> bool {
        // A host may have either name, and then a port follows.
        LOCAL_SCHEMES.iter().filter_map(|scheme| self.0.strip_prefix(scheme)).any(|rest| rest.parse::<u16>().is_err())
    }

    /// How a command names it, in the folder that holds a path.
    pub fn as_target(&self) -> String {
        self.0.strip_prefix("path:").map_or_else(|| self.0.clone(), |name| format!("./{name}"))
    }

    /// All after its scheme.
    pub fn name(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, rest)| rest.trim_start_matches('/'))
    }

    pub fn socket_url(&self) -> String {
        self.url_of("ws").replacen("http", "ws", 1)
    }

    pub fn url_of(&self, route: &str) -> String {
        format!("{}/{route}", self.0)
    }

    pub fn is_secure(&self) -> bool {
        self.0.starts_with("https")
    }
}

#[cfg(feature = "full")]
impl Address {
    /// Records and links have it, so it has only the last part of the path.
    pub fn of_file(name: &str) -> Self {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c), "_");
        Self(format!("path:{name}{}", if name.parse::<u16>().is_ok() { "/" } else { "" }))
    }

    fn has_host(&self, test: impl FnOnce(&str) -> bool) -> bool {
        !self.is_local() && self.0.parse::<http::Uri>().is_ok_and(|uri| uri.host().is_some_and(test))
    }

    pub fn is_loopback(&self) -> bool {
        self.has_host(|host| {
            host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
        })
    }

    pub fn is_space(&self) -> bool {
        self.has_host(|host| host.ends_with(".hf.space"))
    }

    /// What a server's refusal to open a socket, with this HTTP status, most likely means.
    pub fn explain_status(&self, status: u16) -> Error {
        let cause = match status {
            401 | 404 if self.is_space() => "; the Space may not exist, or be private and need HF_TOKEN",
            500.. if self.is_space() => {
                "; the Space may be asleep or still starting, so open its page and wait until it runs"
            }
            300..=399 => "; it redirects elsewhere, so give that address, which may only differ in having https",
            500.. => "; the server may still be starting",
            _ => "",
        };
        Error::new(format!("{self} has no socket at /ws (it answered {status}{cause})"))
    }
}

/// The host of the Space `owner/name`, or of any of its pages. An owner's name has no dot, which tells it from a host.
fn space_host(text: &str, may_be_bare: bool) -> Option<String> {
    let page = SPACES.iter().find_map(|start| text.strip_prefix(start)).filter(|rest| rest.contains('/'));
    let (owner, name) =
        page.or(Some(text).filter(|_| may_be_bare))?.split_once('/').filter(|(owner, _)| *owner != "localhost")?;
    let name = if page.is_some() { name.split('/').next().unwrap_or_default() } else { name };
    let is_name = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    (is_name(owner, "-_") && is_name(name, "-_."))
        .then(|| format!("{owner}-{name}").replace(['_', '.'], "-").to_lowercase() + ".hf.space")
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
