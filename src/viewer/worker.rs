//! Threads that work for the window, and wake it when they have news.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui;

pub struct Outbox<T> {
    sender: Sender<T>,
    window: egui::Context,
}

impl<T> Outbox<T> {
    /// Says whether anyone still listens.
    pub fn send(&self, news: T) -> bool {
        // With no delay egui would paint twice, which without a GPU holds up the picture.
        self.sender.send(news).inspect(|()| self.window.request_repaint_after(Duration::from_nanos(1))).is_ok()
    }
}

fn channel<T>(window: &egui::Context) -> (Outbox<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::channel();
    (Outbox { sender, window: window.clone() }, receiver)
}

/// Waits for a worker's next order. In a lull, the memory that has been freed goes back to the system.
pub fn next_order<T>(orders: &Receiver<T>) -> Option<T> {
    orders.recv_timeout(Duration::from_secs(1)).ok().or_else(|| {
        // glibc would keep each thread's peak for good.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it touches only memory that is free, under the allocator's own locks.
        unsafe {
            libc::malloc_trim(0);
        }
        orders.recv().ok()
    })
}

/// Starts work that nothing ever waits for. Dropping the receiver abandons it.
pub fn detached<T: Send + 'static>(
    window: &egui::Context,
    work: impl FnOnce(Outbox<T>) + Send + 'static,
) -> Receiver<T> {
    let (outbox, news) = channel(window);
    thread::spawn(move || work(outbox));
    news
}

/// A thread that is waited for when it is dropped, since a process that exits from inside a driver can crash.
pub struct Worker<Order, News> {
    pub news: Receiver<News>,
    running: Option<(Sender<Order>, JoinHandle<()>)>,
}

impl<Order: Send + 'static, News: Send + 'static> Worker<Order, News> {
    pub fn start(window: &egui::Context, work: impl FnOnce(Receiver<Order>, Outbox<News>) + Send + 'static) -> Self {
        let ((sender, orders), (outbox, news)) = (mpsc::channel(), channel(window));
        Self { news, running: Some((sender, thread::spawn(move || work(orders, outbox)))) }
    }

    pub fn send(&self, order: Order) {
        self.running.as_ref().map(|(sender, _)| sender.send(order));
    }
}

impl<Order, News> Drop for Worker<Order, News> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
