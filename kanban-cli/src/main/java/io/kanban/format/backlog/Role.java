package io.kanban.format.backlog;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a column can mean, and the names that trackers and people give it, the likeliest first. The names are in lower
 * case, without spaces, hyphens or underscores. To read another tool's export, add its names here and its words to
 * {@link Words}.
 */
enum Role {
    TITLE("title taskname cardname tasktitle issuetitle task summary actionitem name subject todo issue item action"
            + " userstory story activity content text tasks title1 title2 title3 title4 description taskdescription"),
    BODY("body description desc carddescription taskdescription taskcontent notes note details content summary text"),
    KEY("key issuekey identifier number iid issuenumber issueid taskid cardid ticketid ticket gid id # no uuid"),
    URL("htmlurl weburl url"),
    STATUS("status state statusname taskstatus currentstate"),
    /** A coarser status, for when a team has named its own. */
    CATEGORY("statuscategory statetype"),
    /** A board's column, which is often a status and sometimes a topic. */
    LIST("list listname column section/column section stage progress bucketname"),
    RESOLUTION("resolution statereason"),
    /** A tick, or the time at which the work was finished. */
    DONE("done completed complete iscompleted isdone checked finished closed duecomplete completedat completedon"
            + " completeddate completiondate datecompleted datedone closedat closeddate dateclosed resolved"
            + " resolutiondate finishedat"),
    ARCHIVED("archived isarchived archivedat"),
    PRIORITY("prioritylabel priority prio pri importance"),
    /** A priority whose lowest number goes first. Only {@code --map} names it. */
    RANK(""),
    LABELS("labels label tags tag"),
    AFTER("after blockedby blockedby(dependencies) inwardissuelink(blocks) isblockedby dependson depends"
            + " dependencies dependency deps predecessors needs requires issuelinks"),
    AFTER_ANY("afterany"),
    BLOCKS("blocks blocking blocking(dependencies) outwardissuelink(blocks)"),
    COMMENTS("comments comment annotations"),
    NOT_BEFORE("notbefore wait deferuntil"),
    CREATED_AT("createdat created createdon createddate createdtime datecreated creationdate addedat entry"),
    UPDATED_AT("updatedat updated updatedon modified modifiedat lastmodified lastupdated dateupdated changeddate"
            + " datelastactivity lasteditedtime"),
    /** Unlike {@link #DONE}, these may be a plan, so they count only for a card that is known to be finished. */
    FINISHED_AT("canceled canceledat cancelledat end");

    /** Usual names that kanban has no field for. They show that JSON is another tool's. */
    private static final String WITHOUT_FIELD = "assignee assignees assignedto owner who author reporter creator due"
            + " duedate dueon deadline startdate milestone project sprint estimate issuetype workitemtype urgency";

    private static final Set<String> USUAL = new HashSet<>(List.of(WITHOUT_FIELD.split(" ", -1)));

    static {
        for (Role role : values()) {
            USUAL.addAll(role.names);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> names;

    Role(String names) {
        this.names = names.isEmpty() ? List.of() : List.of(names.split(" ", -1));
    }

    static boolean isUsualName(String letters) {
        return USUAL.contains(letters);
    }

    List<String> names() {
        return names;
    }

    /** The name that {@code --map} takes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
