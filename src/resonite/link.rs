//! The ResoniteLink client. It connects to this machine only, has one call in flight, and bounds every wait.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use crate::diagnostic::{Code, Diagnostic, Result};

/// How often a wait looks at whether it is to end.
pub const POLL: Duration = Duration::from_millis(100);
const GREETING_WAIT: Duration = Duration::from_secs(10);
/// A whole world's tree.
const LONGEST_REPLY_BYTES: usize = 1 << 30;

pub struct Link<'a> {
    socket: WebSocket<TcpStream>,
    sent: u64,
    /// For one reply.
    pub(super) wait: Duration,
    is_canceled: &'a AtomicBool,
}

pub fn go_on(is_canceled: &AtomicBool) -> Result<()> {
    let canceled = || Diagnostic::error(Code::Canceled, "the push was cancelled", "push again to complete it");
    if is_canceled.load(Ordering::Relaxed) { Err(canceled()) } else { Ok(()) }
}

pub fn unexpected(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        Code::Unexpected,
        format!("Resonite sent {what}"),
        "check that the port is ResoniteLink's, and push again",
    )
}

fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        Code::ConnectionFailed,
        cause.to_string(),
        "check that the world is open with ResoniteLink on, and push again",
    )
}

impl<'a> Link<'a> {
    pub(super) fn connect(port: u16, wait: Duration, is_canceled: &'a AtomicBool) -> Result<Self> {
        let greeting = wait.min(GREETING_WAIT);
        let fail = |cause: &dyn std::fmt::Display| failed(format!("cannot connect to port {port}: {cause}"));
        let open = |address: IpAddr| {
            let stream = TcpStream::connect_timeout(&SocketAddr::new(address, port), greeting)?;
            stream
                .set_read_timeout(Some(POLL))
                .and(stream.set_write_timeout(Some(POLL)))
                .and(stream.set_nodelay(true))
                .map(|()| stream)
        };
        let stream =
            open(Ipv4Addr::LOCALHOST.into()).or_else(|error| open(Ipv6Addr::LOCALHOST.into()).or(Err(fail(&error))))?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(LONGEST_REPLY_BYTES))
            .max_frame_size(Some(LONGEST_REPLY_BYTES));
        let (mut shaking, started) = (
            tungstenite::client::client_with_config(format!("ws://localhost:{port}"), stream, Some(config)),
            Instant::now(),
        );
        loop {
            go_on(is_canceled)?;
            match shaking {
                Ok((socket, _)) => return Ok(Self { socket, sent: 0, wait: greeting, is_canceled }),
                Err(tungstenite::HandshakeError::Interrupted(rest)) if started.elapsed() < greeting => {
                    shaking = rest.handshake()
                }
                Err(tungstenite::HandshakeError::Interrupted(_)) => return Err(fail(&"nothing answers there")),
                Err(error) => return Err(fail(&error)),
            }
        }
    }

    /// A reply whose envelope says that it failed is an error.
    pub(super) fn call(&mut self, mut request: Value, payload: Option<Vec<u8>>) -> Result<Value> {
        go_on(self.is_canceled)?;
        self.sent += 1;
        let (id, started) = (format!("m{}", self.sent), Instant::now());
        request["messageId"] = id.clone().into();
        let kind = request["$type"].as_str().unwrap_or_default();
        // A message that cannot be sent at once is kept, and the flush below goes on with it.
        for message in [Message::text(request.to_string())].into_iter().chain(payload.map(Message::binary)) {
            unless_waiting(self.socket.write(message))?;
        }
        while started.elapsed() < self.wait {
            go_on(self.is_canceled)?;
            if unless_waiting(self.socket.flush())?.is_some()
                && let Some(Message::Text(text)) = unless_waiting(self.socket.read())?
            {
                let reply = Self::parse(&text)?;
                // A request that could not be read has no id to echo.
                if reply["sourceMessageId"] == id
                    || reply["sourceMessageId"].is_null() && reply["errorInfo"].is_string()
                {
                    return Self::refusal(&reply, kind).map_or(Ok(reply), Err);
                }
            }
        }
        Err(failed(format!("Resonite did not answer `{kind}` within {} s", self.wait.as_secs_f32())))
    }

    /// Each slot of a tree nests two deep, so the usual limit on nesting is off.
    pub fn parse(text: &str) -> Result<Value> {
        let mut reader = serde_json::Deserializer::from_str(text);
        reader.disable_recursion_limit();
        Value::deserialize(&mut reader).map_err(|error| unexpected(format_args!("a reply that is not JSON: {error}")))
    }

    /// Why `what` failed, if `reply` does not say that it succeeded.
    pub(super) fn refusal(reply: &Value, what: &str) -> Option<Diagnostic> {
        let message =
            || format!("Resonite refused {what}: {}", reply["errorInfo"].as_str().unwrap_or("it gave no reason"));
        (reply["success"] != true)
            .then(|| Diagnostic::error(Code::Refused, message(), "mend the cause, and push again to complete it"))
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        _ = self.socket.close(None);
    }
}

/// `None` if the socket is not ready.
fn unless_waiting<T>(result: tungstenite::Result<T>) -> Result<Option<T>> {
    match result {
        Err(tungstenite::Error::Io(error))
            if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
        {
            Ok(None)
        }
        other => other.map(Some).map_err(|error| failed(format!("the connection to Resonite was lost: {error}"))),
    }
}
