package io.kanban.internal.store.sqlite.files;

import io.kanban.internal.process.Mounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The facts that decide whether WAL mode is safe on this machine: the board's file system and SQLite's version. */
public final class WalSupport {
    /** These give no shared memory or no coherent locks between all the processes that can reach a file. */
    private static final String UNSAFE_TYPES =
            " virtiofs 9p nfs nfs4 cifs smb smb2 smb3 smbfs afs afpfs webdav davfs ceph"
                    + " glusterfs lustre gpfs beegfs gfs2 ocfs2 vboxsf vmhgfs vmhgfs-fuse prl_fs drvfs sshfs s3fs gcsfuse rclone"
                    + " juicefs osxfs grpcfuse fakeowner ";

    private final Path mountTable;
    private final @Nullable String pretendedVersion;

    public WalSupport(Path mountTable, @Nullable String pretendedVersion) {
        this.mountTable = mountTable;
        this.pretendedVersion = pretendedVersion;
    }

    public static WalSupport current() {
        return new WalSupport(Mounts.TABLE, null);
    }

    /** The type of the file system that holds an existing directory, such as {@code ext4}; empty if unknown. */
    public Optional<String> fileSystem(Path directory) {
        try {
            Path real = directory.toRealPath();
            if (!mountTable.toFile().exists()) {
                return Optional.of(Files.getFileStore(real).type());
            }
            return typeOf(real.toString(), Mounts.read(mountTable));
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

    public static boolean hasWalResetBug(String version) {
        String[] parts = version.split("\\.", -1);
        int minor = Integer.parseInt(parts[1]);
        int patch = parts.length > 2 ? Integer.parseInt(parts[2]) : 0;
        boolean fixed =
                minor > 51 || (minor == 51 && patch >= 3) || (minor == 50 && patch >= 7) || (minor == 44 && patch >= 6);
        return parts[0].equals("3") && !fixed;
    }

    private static Optional<String> typeOf(String path, List<Mounts.Mount> mounts) {
        String type = null;
        int longest = -1;
        for (Mounts.Mount mount : mounts) {
            String point = mount.point();
            // Of two mounts on one point, the later hides the earlier.
            if (point.length() >= longest && (path + "/").startsWith(point.equals("/") ? point : point + "/")) {
                longest = point.length();
                type = mount.type();
            }
        }
        return Optional.ofNullable(type);
    }
}
