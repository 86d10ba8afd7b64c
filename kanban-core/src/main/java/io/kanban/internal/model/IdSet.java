package io.kanban.internal.model;

import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A set of task ids that takes about a bit for each, where they lie close together. */
public final class IdSet {
    private static final int BLOCK = 4_096;

    private final NavigableMap<Long, BitSet> blocks = new TreeMap<>();
    private long size;

    /** Returns whether it is new. */
    public boolean add(long id) {
        if (contains(id)) {
            return false;
        }
        blocks.computeIfAbsent(id / BLOCK, block -> new BitSet()).set((int) (id % BLOCK));
        size++;
        return true;
    }

    public void addAll(IdSet others) {
        others.inOrder(false).forEach(this::add);
    }

    public boolean contains(long id) {
        BitSet block = blocks.get(id / BLOCK);
        return block != null && block.get((int) (id % BLOCK));
    }

    public long size() {
        return size;
    }

    public LongStream inOrder(boolean highestFirst) {
        return (highestFirst ? blocks.descendingMap() : blocks)
                .entrySet().stream().flatMapToLong(block -> idsOf(block, highestFirst));
    }

    private static LongStream idsOf(Map.Entry<Long, BitSet> block, boolean highestFirst) {
        LongStream ids = block.getValue().stream().mapToLong(bit -> block.getKey() * BLOCK + bit);
        return highestFirst ? ids.map(id -> -id).sorted().map(id -> -id) : ids;
    }
}
