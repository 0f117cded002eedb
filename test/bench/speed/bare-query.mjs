// The floor of a cold start: it loads the driver and runs the query.
import Database from 'libsql';

console.log(JSON.stringify(new Database(process.argv[2]).prepare(process.argv[3]).raw().all()));
