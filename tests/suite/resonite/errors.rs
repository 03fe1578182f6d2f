//! Each stable error code, and discovery.

use std::net::{TcpListener, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use palletview::resonite::{Avatar, Discovery, Forced, PushOptions, Pushed, Step, find_avatar};
use palletview::{Code, OpenOptions};

use super::*;

fn push_with(options: &PushOptions, canceled_at: Option<Step>) -> Result<Pushed, Code> {
    let (folder, is_canceled) = (pallet(), AtomicBool::new(false));
    let avatar =
        Avatar::read(&find_avatar(&folder.path("fox.dh-avatar"), &OpenOptions::default()).unwrap(), Forced::default())
            .unwrap();
    let report = |step, _: Option<&str>| _ = is_canceled.fetch_or(Some(step) == canceled_at, Ordering::Relaxed);
    palletview::resonite::push(&avatar, options, &is_canceled, &report).map_err(|error| error.code)
}

#[test]
fn an_avatar_that_cannot_be_pushed_says_why() {
    let folder = pallet();
    folder.write("box.glb", Model::of_quad(|_| matte()).glb());
    folder.write("broken.dh-avatar", "{");
    let refusals = [
        ("--workspace nowhere", "workspace-missing"),
        ("com.example.fox:wolf.dh-avatar --workspace .", "avatar-not-found"),
        ("broken.dh-avatar", "avatar-unreadable"),
        ("box.glb", "not-humanoid"),
    ];
    for (arguments, code) in refusals {
        folder.run(&format!("export resonite {arguments}")).expect(2, &[&format!("error[{code}]")]);
    }
    let mut handless = fox(&["A"], false);
    handless.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].as_object_mut().unwrap().remove("leftHand");
    folder.write("handless.vrm", handless.glb());
    folder.run("export resonite handless.vrm").expect(2, &["error[missing-bones]", "LeftHand"]);
}

#[test]
fn a_session_that_cannot_take_it_says_why() {
    let (folder, session) = (pallet(), StandIn::start());
    session.world().version = Some("0.14.0.0");
    push(&folder, &session, "").expect(2, &["error[version-mismatch]", "0.14.0.0", "0.13"]);
    session.world().version = None;
    for options in ["", "--new"] {
        push(&folder, &session, options).expect(0, &[]);
    }
    let first = session.world().slot("fox")["id"].as_str().unwrap().to_owned();
    push(&folder, &session, "").expect(2, &["error[several-matches]", &first]);
    push(&folder, &session, "--slot Root").expect(2, &["error[avatar-not-found]"]);
    assert!(push(&folder, &session, &format!("--slot {first} --lit toon")).expect(0, &[]).stdout.contains(&first));
    assert_eq!(session.world().creator_calls, 2);

    let options = PushOptions { port: Some(session.port), is_new: true, ..PushOptions::default() };
    assert_eq!(push_with(&options, Some(Step::Write)).err(), Some(Code::Canceled));
    session.world().is_mute = true;
    let options = PushOptions { wait: Duration::from_millis(300), ..options };
    assert_eq!(push_with(&options, None).err(), Some(Code::ConnectionFailed));

    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let options = PushOptions { port: Some(stranger.local_addr().unwrap().port()), ..options };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut socket = tungstenite::accept(stranger.accept().unwrap().0).unwrap();
            socket.read().and_then(|_| socket.send("hello".into())).unwrap();
        });
        assert_eq!(
            push_with(
                &PushOptions { wait: Duration::from_secs(30), port: options.port, ..PushOptions::default() },
                None
            )
            .err(),
            Some(Code::Unexpected)
        );
    });
    assert_eq!(push_with(&options, None).err(), Some(Code::ConnectionFailed), "it listens, but never answers");
}

#[test]
fn discovery_takes_the_one_open_session() {
    let session = StandIn::start();
    let heard = |announcements: &[(&str, i32)]| {
        let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let options =
            PushOptions { discovery: Discovery { address, wait: Duration::from_secs(1) }, ..PushOptions::default() };
        std::thread::scope(|scope| {
            let (pushing, socket) =
                (scope.spawn(|| push_with(&options, None)), UdpSocket::bind("127.0.0.1:0").unwrap());
            while !pushing.is_finished() {
                let datagrams = announcements
                    .iter()
                    .map(|(id, port)| json!({ "sessionName": "W", "sessionID": id, "linkPort": port }).to_string());
                datagrams.chain(["noise".to_owned()]).for_each(|own| _ = socket.send_to(own.as_bytes(), address));
                std::thread::sleep(Duration::from_millis(20));
            }
            pushing.join().unwrap().err()
        })
    };
    let port = i32::from(session.port);
    assert_eq!(heard(&[("S-closed", -1), ("", port)]), Some(Code::NoSession));
    assert_eq!(heard(&[("S-a", port), ("S-b", port)]), Some(Code::SeveralSessions));
    assert_eq!(heard(&[("S-a", port), ("S-closed", -1)]), None);
}
