-- A journal as format 1 wrote it, after moving Old.md to a/New.md. Every later release must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, time TEXT NOT NULL, tool TEXT NOT NULL,
    path TEXT NOT NULL, state TEXT NOT NULL, undoes TEXT, bytes INTEGER NOT NULL
);
INSERT INTO "changes" VALUES(1,'dd84f10f2f','2026-12-25T14:11:32+00:00','zk_move_note','a/New.md','done',NULL,315);
CREATE TABLE steps (
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, position INTEGER NOT NULL, action TEXT NOT NULL,
    path TEXT NOT NULL, new_path TEXT, revision TEXT, mode INTEGER, before BLOB, PRIMARY KEY (change, position)
);
INSERT INTO "steps" VALUES(1,0,'mkdir','a',NULL,NULL,NULL,NULL);
INSERT INTO "steps" VALUES(1,1,'put','N.md',NULL,'1fa3177296c5e128',420,X'78018B8EF6CF49898D05000A240290');
INSERT INTO "steps" VALUES(1,2,'move','Old.md','a/New.md',NULL,NULL,NULL);
CREATE INDEX pending ON changes (state) WHERE state = 'pending';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changes',1);
COMMIT;
