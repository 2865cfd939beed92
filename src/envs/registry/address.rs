use std::fmt;
use std::net::IpAddr;

use crate::engine::{Error, quoted};

const SPACES: &str = "huggingface.co/spaces/";

/// The base under which a server's `/ws` lies. It is kept as `http` or `https`, without a last slash.
#[derive(Clone, PartialEq, Debug)]
pub struct Address(String);

impl Address {
    /// Whether `text` is meant as an address or a Space's name, and not as an environment's id.
    pub fn is_meant(text: &str) -> bool {
        text.contains([':', '/', '.'])
    }

    /// Also reads `localhost:8000`, a Space's name such as `owner/name`, and the address of a Space's page.
    pub fn read(text: &str) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::new(format!("{} is not a server's address: {cause}", quoted(text)));
        let text = text.trim();
        let (scheme, rest) = text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.trim_end_matches('/');
        if let Some(host) = space_host(rest.strip_prefix(SPACES).or(Some(rest).filter(|_| scheme.is_none()))) {
            return Ok(Self(format!("https://{host}")));
        }
        let scheme = match scheme.map(str::to_ascii_lowercase).as_deref() {
            Some("https" | "wss") => "https",
            None if rest.split('/').next().is_some_and(|host| host.ends_with(".hf.space")) => "https",
            Some("http" | "ws") | None => "http",
            Some(_) => return Err(refusal("it must start with http, https, ws or wss")),
        };
        if rest.contains(['?', '#', '@']) {
            return Err(refusal("it cannot have a query, a fragment or a password"));
        }
        let base = format!("{scheme}://{rest}");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~%:/[]+=,".contains(c);
        if rest.chars().all(is_plain) && rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[') {
            Ok(Self(base))
        } else {
            Err(refusal("one looks like http://localhost:8000"))
        }
    }

    pub fn without_scheme(&self) -> &str {
        self.0.split_once("://").map_or(&self.0, |(_, rest)| rest)
    }

    pub fn socket_url(&self) -> String {
        format!("ws{}/ws", &self.0["http".len()..])
    }

    pub fn url_of(&self, route: &str) -> String {
        format!("{}/{route}", self.0)
    }

    pub fn is_secure(&self) -> bool {
        self.0.starts_with("https")
    }

    /// The route that the address ends in, if someone pasted that in place of the base.
    pub fn pasted_route(&self) -> Option<&str> {
        ["/ws", "/web", "/docs"].into_iter().find(|route| self.0.ends_with(route))
    }
}

#[cfg(feature = "full")]
impl Address {
    fn has_host(&self, test: impl FnOnce(&str) -> bool) -> bool {
        self.0.parse::<http::Uri>().is_ok_and(|uri| uri.host().is_some_and(test))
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
        let cause = match (status, self.pasted_route()) {
            (403 | 404, Some(route)) => format!("leave {route} off the end of the address"),
            (401 | 404, _) if self.is_space() => "the Space does not exist, or is private".into(),
            _ if self.is_space() => {
                "the Space may be asleep or still starting; open its page, wait until it runs, and try again".into()
            }
            (300..=399, _) => "it redirects elsewhere; give that address, which may only differ in having https".into(),
            (500.., _) => "the server may still be starting".into(),
            _ => "it is not an OpenEnv server, or the path is wrong".into(),
        };
        Error::new(format!("{self} has no socket at /ws (it answered {status}): {cause}"))
    }
}

/// The host of the Space `owner/name`. An owner's name has no dot, which tells it from a host.
fn space_host(name: Option<&str>) -> Option<String> {
    let (owner, name) = name?.split_once('/').filter(|(owner, _)| *owner != "localhost")?;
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
