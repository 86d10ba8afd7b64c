package io.kanban.internal.maintenance.pages;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a table's or an index's b-tree. The page may be damaged, so this checks every offset in it and keeps the
 * rows that can be read.
 */
final class TreePage {
    private static final int INDEX_INTERIOR = 2;
    private static final int TABLE_INTERIOR = 5;
    private static final int INDEX_LEAF = 10;
    private static final int TABLE_LEAF = 13;
    private static final int LONGEST_RECORD = 64 << 20;

    final List<Long> children = new ArrayList<>();
    final List<SalvagedRow> rows = new ArrayList<>();

    /** False if the page may have held rows or children that are not listed. */
    boolean whole = true;

    private final PageFile file;
    private final ByteBuffer page;
    private final int type;

    private TreePage(PageFile file, ByteBuffer page, int type) {
        this.file = file;
        this.page = page;
        this.type = type;
    }

    /** Null unless the page is there and belongs to a tree of this kind. */
    static @Nullable TreePage read(PageFile file, long number, boolean keyedByRowid) {
        ByteBuffer bytes = file.page(number);
        if (bytes == null) {
            return null;
        }
        int start = number == 1 ? 100 : 0;
        int type = bytes.get(start);
        if (keyedByRowid
                ? type != TABLE_INTERIOR && type != TABLE_LEAF
                : type != INDEX_INTERIOR && type != INDEX_LEAF) {
            return null;
        }
        TreePage page = new TreePage(file, bytes, type);
        page.parse(start);
        return page;
    }

    private boolean isLeaf() {
        return type == TABLE_LEAF || type == INDEX_LEAF;
    }

    private void parse(int start) {
        int pointers = start + (isLeaf() ? 8 : 12);
        int cells = Math.min(page.getChar(start + 3), (page.limit() - pointers) / 2);
        int contentStart = page.getChar(start + 5) == 0 ? 65536 : page.getChar(start + 5);
        long accounted = (long) contentStart + (page.get(start + 7) & 0xff) + freeBlocks(page.getChar(start + 1));
        for (int i = 0; i < cells; i++) {
            try {
                int offset = page.getChar(pointers + 2 * i);
                accounted += Math.max(4, cell(page.duplicate().position(offset)) - offset);
            } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException garbled) {
                whole = false;
            }
        }
        // Every byte belongs to a cell or is listed as free, so a cell that has dropped out leaves a gap.
        whole &= accounted == page.limit();
        if (!isLeaf()) {
            children.add(Integer.toUnsignedLong(page.getInt(start + 8)));
        }
    }

    private int freeBlocks(int first) {
        int free = 0;
        for (int at = first, before = 0; at > before && at + 4 <= page.limit(); before = at, at = page.getChar(at)) {
            free += page.getChar(at + 2);
        }
        return free;
    }

    /** Reads the cell, and returns where it ends. */
    private int cell(ByteBuffer cell) {
        if (!isLeaf()) {
            children.add(Integer.toUnsignedLong(cell.getInt()));
        }
        long length = SalvagedRow.varint(cell);
        if (type == TABLE_INTERIOR) {
            return cell.position();
        }
        long rowid = type == TABLE_LEAF ? SalvagedRow.varint(cell) : 0;
        if (length <= 0 || length > LONGEST_RECORD) {
            throw new IllegalArgumentException("no record is " + length + " bytes long");
        }
        int local = localBytes((int) length);
        ByteBuffer record = cell.slice(cell.position(), local);
        cell.position(cell.position() + local);
        if (local < length) {
            record = withOverflow(record, Integer.toUnsignedLong(cell.getInt()), (int) length);
        }
        SalvagedRow row = SalvagedRow.decode(rowid, record, length);
        if (row == null) {
            whole = false;
        } else {
            rows.add(row);
        }
        return cell.position();
    }

    /** The file format's rule for how much of a record stays on the page. */
    private int localBytes(int length) {
        int usable = page.limit();
        int most = type == TABLE_LEAF ? usable - 35 : (usable - 12) * 64 / 255 - 23;
        if (length <= most) {
            return length;
        }
        int least = (usable - 12) * 32 / 255 - 23;
        int filling = least + (length - least) % (usable - 4);
        return filling <= most ? filling : least;
    }

    private ByteBuffer withOverflow(ByteBuffer local, long firstPage, int length) {
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        record.write(local.array(), local.arrayOffset(), local.limit());
        long next = firstPage;
        while (record.size() < length) {
            ByteBuffer overflow = file.page(next);
            if (overflow == null) {
                break;
            }
            next = Integer.toUnsignedLong(overflow.getInt(0));
            int taken = Math.min(length - record.size(), overflow.limit() - 4);
            boolean last = record.size() + taken == length;
            if (last != (next == 0) || next > Math.max(file.pages(), 1 << 24)) {
                break; // The link is wrong, so the page is not part of this record.
            }
            record.write(overflow.array(), overflow.arrayOffset() + 4, taken);
        }
        return ByteBuffer.wrap(record.toByteArray());
    }
}
