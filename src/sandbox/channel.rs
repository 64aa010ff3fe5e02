//! Messages and file descriptors over a socket pair.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::MAX_STREAMS;

/// This is more than a socket takes by default, so that a message too long fails when it is sent.
const LONGEST_MESSAGE: usize = 256 << 10;
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(MAX_STREAMS));

/// One end of the pair.
pub struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    /// One end, and the descriptor of the other.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self::over(ours), theirs))
    }

    pub fn over(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; LONGEST_MESSAGE] }
    }

    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
        if files.is_empty() {
            // A confined runner may not call `sendmsg`.
            retry_on_intr(|| net::send(&self.socket, &bytes, SendFlags::NOSIGNAL))?;
            return Ok(());
        }
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(files));
        let parts = [IoSlice::new(&bytes)];
        retry_on_intr(|| net::sendmsg(&self.socket, &parts, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// The next message, or `None` once the other end has closed.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut self.buffer)];
        let flags = RecvFlags::CMSG_CLOEXEC;
        let size =
            match retry_on_intr(|| net::recvmsg(&self.socket, &mut parts, &mut control, flags)) {
                Ok(received) if received.bytes > 0 => received.bytes,
                Ok(_) | Err(Errno::CONNRESET) => return Ok(None),
                Err(cause) => return Err(cause.into()),
            };
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                files.extend(received);
            }
        }
        Ok(Some((postcard::from_bytes(&self.buffer[..size]).map_err(io::Error::other)?, files)))
    }

    /// Tells the other end that nothing more will come.
    pub fn close(&self) {
        let _ = net::shutdown(&self.socket, net::Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
