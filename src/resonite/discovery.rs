//! Hears the announcements of this machine's ResoniteLink sessions.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Deserialize;
use socket2::{Domain, Socket, Type};

use super::link::{POLL, go_on};
use crate::diagnostic::{Code, Diagnostic, Result};

pub struct Discovery {
    pub address: SocketAddr,
    pub wait: Duration,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Announcement {
    session_name: Option<String>,
    #[serde(rename = "sessionID")]
    session_id: String,
    link_port: i64,
}

impl Default for Discovery {
    /// A little over the interval between announcements.
    fn default() -> Self {
        Self { address: (Ipv4Addr::UNSPECIFIED, 12512).into(), wait: Duration::from_secs(11) }
    }
}

impl Discovery {
    /// The port of the one session that is heard.
    pub(super) fn port(&self, is_canceled: &AtomicBool) -> Result<u16> {
        let remedy =
            "host a world, turn ResoniteLink on under Dashboard > Session > Settings, and try again; or give --port";
        let deaf =
            |error| Diagnostic::error(Code::NoSession, format!("cannot listen for sessions: {error}"), "give --port");
        let (socket, started) = (self.bind().map_err(deaf)?, Instant::now());
        let (mut sessions, mut datagram) = (BTreeMap::new(), [0; 4096]);
        while started.elapsed() < self.wait {
            go_on(is_canceled)?;
            let heard = socket.recv_from(&mut datagram).ok().filter(|(_, sender)| is_this_machine(sender.ip()));
            let heard = heard.and_then(|(length, _)| serde_json::from_slice(&datagram[..length]).ok());
            if let Some(Announcement { session_name, session_id, link_port }) =
                heard.filter(|own: &Announcement| !own.session_id.is_empty())
            {
                // A port that is negative says that the session has closed.
                sessions.insert(
                    session_id,
                    u16::try_from(link_port).ok().filter(|port| *port > 0).map(|port| (session_name, port)),
                );
            }
        }
        match &Vec::from_iter(sessions.into_values().flatten())[..] {
            [] => Err(Diagnostic::error(
                Code::NoSession,
                "no ResoniteLink session on this machine announced itself",
                remedy,
            )),
            [(_, port)] => Ok(*port),
            several => {
                let names = Vec::from_iter(
                    several
                        .iter()
                        .map(|(name, port)| format!("`{}` on port {port}", name.as_deref().unwrap_or_default())),
                );
                Err(Diagnostic::error(
                    Code::SeveralSessions,
                    format!("several sessions are open: {}", names.join(", ")),
                    "choose one with --port",
                ))
            }
        }
    }

    /// Other tools listen on the same port.
    fn bind(&self) -> std::io::Result<UdpSocket> {
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
        socket.set_reuse_address(true)?;
        socket.set_read_timeout(Some(POLL))?;
        socket.bind(&self.address.into()).map(|()| socket.into())
    }
}

/// A broadcast comes from the address of a network interface, and only this machine's own can be bound.
fn is_this_machine(address: IpAddr) -> bool {
    address.is_loopback() || UdpSocket::bind((address, 0)).is_ok()
}
