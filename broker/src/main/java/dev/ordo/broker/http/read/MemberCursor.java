package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.CursorText;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * All that a polling member knows: its session, its assignment, and where it stands in its shards. Since the member
 * carries it, any broker can serve its next poll.
 *
 * <p>As text it is a {@link CursorText} under the name {@code topic/group/member}. Its numbers are the session, the
 * generation, and for each shard of the topic the offset plus one, or 0 if the member does not have it.
 */
record MemberCursor(Membership who, long generation, Cursor position) {
    private static final long NOT_HELD = -1;
    private static final int FIRST_OFFSET = 2;

    static MemberCursor afresh(Target target, String group, String member) {
        long[] offsets = new long[target.logs()];
        Arrays.fill(offsets, NOT_HELD);
        long session = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
        return new MemberCursor(
                new Membership(group, member, session),
                0,
                new Cursor(target.route().id(), 0, offsets));
    }

    static MemberCursor parse(String text, Target target, String group, String member) {
        CursorText parsed;
        try {
            parsed = CursorText.parse(text, name(target, group, member));
        } catch (ProblemException e) {
            throw notOf(group, member);
        }
        if (!parsed.topicId().equals(target.route().id())) {
            throw Start.recreated(target);
        }
        long[] numbers = parsed.offsets();
        if (!parsed.covers(0, FIRST_OFFSET + target.logs())) {
            throw notOf(group, member);
        }
        Cursor position = new Cursor(
                parsed.topicId(),
                0,
                Arrays.stream(numbers)
                        .skip(FIRST_OFFSET)
                        .map(number -> number - 1)
                        .toArray());
        position.giveTurnTo(parsed.turn());
        return new MemberCursor(new Membership(group, member, numbers[0]), numbers[1], position);
    }

    String toText(Target target) {
        LongStream offsets = IntStream.range(0, position.logs()).mapToLong(shard -> position.offset(shard) + 1);
        long[] numbers = LongStream.concat(LongStream.of(who.session(), generation), offsets)
                .toArray();
        return new CursorText(target.route().id(), 0, position.turn(), numbers)
                .toText(name(target, who.group(), who.member()));
    }

    boolean holds(int shard) {
        return position.offset(shard) != NOT_HELD;
    }

    List<Integer> shards() {
        return IntStream.range(0, position.logs()).filter(this::holds).boxed().toList();
    }

    MemberCursor following(Message.Assigned assigned) {
        Cursor next = position.copy();
        shards().forEach(shard -> next.moveTo(shard, NOT_HELD));
        assigned.shards()
                .forEach(shard -> next.moveTo(shard, assigned.starts().getOrDefault(shard, position.offset(shard))));
        return new MemberCursor(who, assigned.generation(), next);
    }

    MemberCursor at(Cursor later) {
        return new MemberCursor(who, generation, later);
    }

    GroupCall.Commit commit() {
        return new GroupCall.Commit(
                who, generation, shards().stream().collect(Collectors.toMap(shard -> shard, position::offset)));
    }

    private static String name(Target target, String group, String member) {
        return target.route().name() + "/" + group + "/" + member;
    }

    private static ProblemException notOf(String group, String member) {
        return ProblemException.invalid(
                "this is not a cursor of member '%s' in group '%s' of this topic; pass the 'cursor' of its last poll, unchanged"
                        .formatted(member, group));
    }
}
