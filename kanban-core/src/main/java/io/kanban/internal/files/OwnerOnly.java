package io.kanban.internal.files;

import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Permissions that admit the owner only. Pass them when creating a file, so that it is never open to others. */
public final class OwnerOnly {
    public static final FileAttribute<Set<PosixFilePermission>> FILE = mode("rw-------");
    public static final FileAttribute<Set<PosixFilePermission>> DIRECTORY = mode("rwx------");

    private OwnerOnly() {}

    private static FileAttribute<Set<PosixFilePermission>> mode(String text) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
    }
}
