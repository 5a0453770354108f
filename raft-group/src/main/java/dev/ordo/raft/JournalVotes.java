package dev.ordo.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.Vote;

/** A group's term and vote, in the broker's journal. JRaft writes them while it holds the node's lock. */
final class JournalVotes implements RaftMetaStorage {
    private final GroupLog log;
    /** Runs ahead of the write, so that {@link #getTerm} shows a change of term while the node's lock waits for the disk. */
    private volatile Vote vote;

    JournalVotes(GroupLog log) {
        this.log = log;
        vote = log.vote();
    }

    @Override
    public long getTerm() {
        return vote.term();
    }

    @Override
    public PeerId getVotedFor() {
        return vote.votedFor().isEmpty() ? PeerId.emptyPeer() : PeerId.parsePeer(vote.votedFor());
    }

    @Override
    public boolean setTerm(long term) {
        return setTermAndVotedFor(term, getVotedFor());
    }

    @Override
    public boolean setVotedFor(PeerId peer) {
        return setTermAndVotedFor(getTerm(), peer);
    }

    @Override
    public boolean setTermAndVotedFor(long term, PeerId peer) {
        vote = new Vote(term, peer.isEmpty() ? "" : peer.toString());
        log.saveVote(vote);
        return true;
    }

    @Override
    public boolean init(RaftMetaStorageOptions options) {
        return true;
    }

    @Override
    public void shutdown() {}
}
