package io.kanban.internal.store.sqlite;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What decides whether WAL is safe here: the board's file system, and the SQLite build. */
public final class Host {
    /** These give no shared memory or no coherent locks between all the processes that can reach a file. */
    private static final String UNSAFE_TYPES =
            " virtiofs 9p nfs nfs4 cifs smb smb2 smb3 smbfs afs afpfs webdav davfs ceph"
                    + " glusterfs lustre gpfs beegfs gfs2 ocfs2 vboxsf vmhgfs vmhgfs-fuse prl_fs drvfs sshfs s3fs gcsfuse rclone"
                    + " juicefs osxfs grpcfuse fakeowner ";

    private final Path mountTable;
    private final @Nullable String pretendedVersion;

    Host(Path mountTable, @Nullable String pretendedVersion) {
        this.mountTable = mountTable;
        this.pretendedVersion = pretendedVersion;
    }

    public static Host current() {
        return new Host(Path.of("/proc/self/mounts"), null);
    }

    /** The type of the file system that holds an existing directory, such as {@code ext4}; empty if unknown. */
    public Optional<String> fileSystem(Path directory) {
        try {
            Path real = directory.toRealPath();
            if (!mountTable.toFile().exists()) {
                return Optional.of(Files.getFileStore(real).type());
            }
            try (InputStream in = new FileInputStream(mountTable.toFile())) {
                return typeOf(real.toString(), new String(in.readAllBytes(), StandardCharsets.UTF_8));
            }
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    /** Why WAL could corrupt a board in this directory, if it could. */
    public Optional<String> walHazard(Path directory, String sqliteVersion) {
        String type = fileSystem(directory).orElse("unknown");
        if (UNSAFE_TYPES.contains(" " + type.substring(type.indexOf('.') + 1) + " ")) {
            return Optional.of("its file system (" + type + ") cannot share WAL's memory and locks safely");
        }
        String version = pretendedVersion != null ? pretendedVersion : sqliteVersion;
        return hasWalResetBug(version)
                ? Optional.of("SQLite " + version + " has a bug that can corrupt a WAL database (fixed in 3.51.3)")
                : Optional.empty();
    }

    static boolean hasWalResetBug(String version) {
        String[] parts = version.split("\\.", -1);
        int minor = Integer.parseInt(parts[1]);
        int patch = parts.length > 2 ? Integer.parseInt(parts[2]) : 0;
        boolean fixed =
                minor > 51 || (minor == 51 && patch >= 3) || (minor == 50 && patch >= 7) || (minor == 44 && patch >= 6);
        return parts[0].equals("3") && !fixed;
    }

    private static Optional<String> typeOf(String path, String table) {
        String type = null;
        int longest = -1;
        for (String line : table.split("\n", -1)) {
            String[] fields = line.split(" ", -1);
            if (fields.length < 3) {
                continue;
            }
            String point = unescape(fields[1]);
            // Of two mounts on one point, the later hides the earlier.
            if (point.length() >= longest && (path + "/").startsWith(point.equals("/") ? point : point + "/")) {
                longest = point.length();
                type = fields[2];
            }
        }
        return Optional.ofNullable(type);
    }

    /** The kernel escapes exactly these four. The backslash goes last, so that its result is not decoded again. */
    private static String unescape(String field) {
        return field.replace("\\040", " ")
                .replace("\\011", "\t")
                .replace("\\012", "\n")
                .replace("\\134", "\\");
    }
}
