-- A project file of format 2. It never changes: every later kldgui has to open it.
PRAGMA application_id = 1263289415;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE edits (number INTEGER PRIMARY KEY, label TEXT NOT NULL, changes TEXT NOT NULL, undone INTEGER NOT NULL);
INSERT INTO "edits" VALUES(0,'"Add a.csv"','[["sources", [0], ["a.csv", "csv", 3, [[3, "It has no title."]], 0, ""]]]',0);
INSERT INTO "edits" VALUES(1,'"Decide a record"','[["categories", ["Bees"], true], ["judgements", [1], [["verdict", "include", "person", 1798878909.258918, "", "", []], ["category", "Bees", "person", 1798878909.258918, "", "", []], ["note", "check", "person", 1798878909.258918, "", "", []]]]]',0);
INSERT INTO "edits" VALUES(2,'"Rename a cluster"','[["cluster_names", [], null], ["cluster_names", [1], ["Mites", [0, 1]]]]',0);
INSERT INTO "edits" VALUES(3,'"Change \u201cClusters\u201d"','[["options", ["clusters"], 2]]',0);
INSERT INTO "edits" VALUES(4,'"Ignore \u201cstudy\u201d"','[["ignored", ["study"], true]]',0);
INSERT INTO "edits" VALUES(5,'"Merge \u201capis\u201d into \u201cbee\u201d"','[["merged", ["apis"], "bee"]]',0);
INSERT INTO "edits" VALUES(6,'"Separate duplicates"','[["separated", [2], true]]',1);
CREATE TABLE layouts (number INTEGER PRIMARY KEY, names TEXT NOT NULL);
INSERT INTO "layouts" VALUES(1,'[]');
INSERT INTO "layouts" VALUES(2,'["title", "abstract", "note"]');
CREATE TABLE records (source INTEGER NOT NULL, id TEXT, title TEXT, abstract TEXT, authors TEXT, year TEXT, doi TEXT, pmid TEXT, category TEXT, keywords TEXT, format TEXT, layout INTEGER NOT NULL, cells TEXT, raw TEXT, abstract_start INTEGER, abstract_end INTEGER, more TEXT);
INSERT INTO "records" VALUES(0,'','Tagged',NULL,'','','','','','','ris',1,'','TY  - JOUR
AB  - Its text.
ER  -',17,26,'');
INSERT INTO "records" VALUES(0,'1','Títle 1','Text 1','','','','','','','csv',2,'["T\u00edtle 1", null, "=1\u0000"]','',NULL,NULL,'');
INSERT INTO "records" VALUES(0,'2','Títle 2','Text 2','','','','','','','csv',2,'["T\u00edtle 2", null, "=1\u0000"]','',NULL,NULL,'');
CREATE TABLE revision (token TEXT NOT NULL);
INSERT INTO "revision" VALUES('b43ca0fe4da9421e');
COMMIT;
