package dev.ordo.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.ordo.raft.peer.Payload;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** JRaft's messages on the wire: a byte for the type, then the protobuf. */
final class RaftMessages {
    /** A type's place in this list is its byte. */
    private static final List<Message> TYPES = List.of(
            AppendEntriesRequest.getDefaultInstance(),
            AppendEntriesResponse.getDefaultInstance(),
            RequestVoteRequest.getDefaultInstance(),
            RequestVoteResponse.getDefaultInstance(),
            ReadIndexRequest.getDefaultInstance(),
            ReadIndexResponse.getDefaultInstance(),
            InstallSnapshotRequest.getDefaultInstance(),
            InstallSnapshotResponse.getDefaultInstance(),
            TimeoutNowRequest.getDefaultInstance(),
            TimeoutNowResponse.getDefaultInstance(),
            ErrorResponse.getDefaultInstance());

    private RaftMessages() {}

    static Payload encode(Message message) {
        return out -> {
            int size = message.getSerializedSize();
            out.ensureWritable(1 + size).writeByte(typeOf(message));
            try {
                message.writeTo(CodedOutputStream.newInstance(out.nioBuffer(out.writerIndex(), size)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            out.writerIndex(out.writerIndex() + size);
        };
    }

    /** An {@link AppendEntriesRequest} points into the buffer instead of copying its entries, and must not outlive it. */
    static Message decode(ByteBuf in) {
        Message type = TYPES.get(in.readByte());
        CodedInputStream input = UnsafeByteOperations.unsafeWrap(in.nioBuffer()).newCodedInput();
        input.enableAliasing(type instanceof AppendEntriesRequest);
        try {
            return type.getParserForType().parseFrom(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int typeOf(Message message) {
        int type = 0;
        while (TYPES.get(type).getClass() != message.getClass()) {
            type++;
        }
        return type;
    }
}
