export const storeSql = (engine: string) => {
  const moment = engine === 'mysql' || engine === 'sqlite' ? 'DATETIME' : 'TIMESTAMP';
  return `
    CREATE TABLE customers (id INTEGER PRIMARY KEY, country VARCHAR(20), age INTEGER, born DATE);
    CREATE TABLE products (id INTEGER PRIMARY KEY, category VARCHAR(20), price DECIMAL(8,2));
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, status VARCHAR(20), total DECIMAL(8,2),
      ordered_at ${moment}, due DATE, FOREIGN KEY (customer_id) REFERENCES customers (id));
    CREATE TABLE items (id INTEGER PRIMARY KEY, order_id INTEGER, product_id INTEGER, quantity INTEGER,
      FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
    CREATE TABLE payments (id INTEGER PRIMARY KEY, order_id INTEGER, amount DECIMAL(8,2),
      FOREIGN KEY (order_id) REFERENCES orders (id));
    INSERT INTO customers VALUES (1, 'Germany', 31, '1994-01-01'), (2, 'USA', 45, '1980-01-01'), (3, 'Australia', 27, '1998-01-01');
    INSERT INTO products VALUES (1, 'Books', 10), (2, 'Games', 20);
    INSERT INTO orders VALUES (1, 1, 'paid', 40, '2025-03-05 10:00:00', '2025-04-01'),
      (2, 2, 'paid', 20, '2025-03-31 18:00:00', '2025-04-10'), (3, 2, 'open', 10, '2025-04-20 09:00:00', '2025-05-01');
    INSERT INTO items VALUES (1, 1, 1, 2), (2, 1, 2, 1), (3, 2, 2, 1), (4, 3, 1, 1);
    INSERT INTO payments VALUES (1, 1, 30), (2, 1, 10), (3, 2, 20)`;
};
