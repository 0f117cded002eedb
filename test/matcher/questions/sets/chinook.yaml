# Questions with SQL written without the compiler. A list under `ask` is a conversation, judged on its last turn.
# `tricks` may be left to the model. If one is answered it must match its SQL, and with no SQL any answer is wrong.
now: 2025-11-18
views:
  l: >-
    SELECT il.UnitPrice * il.Quantity AS v, il.Quantity AS q, i.InvoiceId AS id, date(i.InvoiceDate) AS d, c.Country, c.City,
    c.State, g.Name AS genre, ar.Name AS artist, al.Title AS album, m.Name AS media, e.LastName AS rep
    FROM InvoiceLine il JOIN Invoice i USING (InvoiceId) JOIN Customer c USING (CustomerId) JOIN Track t USING (TrackId)
    JOIN Genre g USING (GenreId) JOIN Album al USING (AlbumId) JOIN Artist ar USING (ArtistId)
    JOIN MediaType m USING (MediaTypeId) JOIN Employee e ON e.EmployeeId = c.SupportRepId
  o: >-
    SELECT i.Total AS v, i.InvoiceId AS id, date(i.InvoiceDate) AS d, c.CustomerId AS who, c.Country, c.City, e.LastName AS rep
    FROM Invoice i JOIN Customer c USING (CustomerId) JOIN Employee e ON e.EmployeeId = c.SupportRepId
plain:
  - ask: [total revenue, What's our revenue?, How much revenue have we made?, 总销售额是多少？, 銷售額, 帮我查一下收入]
    sql: SELECT sum(v) FROM o
  - ask:
      [
        revenue in 2024,
        What were sales last year?,
        2024 revenue,
        去年的销售额,
        ２０２４年銷售額是多少,
        annual revenue for 2024,
        2024年全年收入,
      ]
    sql: SELECT sum(v) FROM o WHERE d LIKE '2024%'
  - ask:
      [
        How many orders did we get last month?,
        number of invoices in October,
        order count for October 2025,
        上个月有多少订单,
        10月订单数量,
        上月一共多少笔订单,
      ]
    sql: SELECT count(*) FROM o WHERE d LIKE '2025-10%'
  - ask:
      [
        revenue by country,
        Show me sales per country,
        sales for each country,
        revenue breakdown by country,
        break down revenue by country,
        各国家的销售额,
        按国家统计收入,
        每个国家的销售额是多少,
        销售额按国家分布,
        revenue across countries,
      ]
    sql: SELECT Country, sum(v) FROM o GROUP BY 1
  - ask:
      [
        monthly revenue in 2024,
        revenue by month for 2024,
        revenue trend in 2024,
        2024年每月销售额,
        去年销售额趋势,
        2024年各月的收入,
        2024年月度销售额,
        按月看2024年的销售额,
      ]
    sql: SELECT substr(d, 1, 7), sum(v) FROM o WHERE d LIKE '2024%' GROUP BY 1
  - ask: [orders by year, yearly orders, How many invoices per year?, 每年的订单数, 历年订单量]
    sql: SELECT substr(d, 1, 4) || '-01-01', count(*) FROM o GROUP BY 1
  - ask:
      [
        top 5 countries by revenue,
        Which 5 countries have the highest sales?,
        five best countries by sales,
        revenue by country top 5,
        销售额最高的5个国家,
        销售额前五的国家,
        国家销售额top5,
        销售额排名前5的国家有哪些,
        What are the top five countries in terms of revenue?,
      ]
    sql: SELECT Country, sum(v) FROM o GROUP BY 1 ORDER BY 2 DESC LIMIT 5
  - ask:
      [
        Which genre had the highest revenue in 2023?,
        top genre by sales in 2023,
        revenue by genre in 2023 top 1,
        What genre made the most revenue in 2023?,
        2023年哪个流派的销售额最高,
        2023年销售额最高的流派是什么,
      ]
    sql: SELECT genre, sum(v) FROM l WHERE d LIKE '2023%' GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask: [Which support rep has the fewest orders?, 哪个客服的订单数最少, 订单最少的客服是谁]
    sql: SELECT rep, count(*) FROM o GROUP BY 1 ORDER BY 2 LIMIT 1
  - ask: [bottom 3 genres by revenue, 销售额最低的三个流派, 销售额倒数前三的流派]
    sql: SELECT genre, round(sum(v), 2) FROM l GROUP BY 1 ORDER BY 2, 1 LIMIT 3
  - ask: [Which year had the highest revenue?, best year by revenue, 哪一年的销售额最高]
    sql: SELECT substr(d, 1, 4) || '-01-01', sum(v) FROM o GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask:
      [
        revenue in Germany,
        sales from germany,
        德国的销售额,
        revenue from customers in Germany,
        sales to German customers,
        revenue where country is Germany,
        德国客户的收入,
      ]
    sql: SELECT sum(v) FROM o WHERE Country = 'Germany'
  - ask: [Rock revenue in the United States in 2024, 2024年美国摇滚的销售额, US sales of rock tracks in 2024]
    sql: SELECT sum(v) FROM l WHERE genre = 'Rock' AND Country = 'USA' AND d LIKE '2024%'
  - ask: [revenue in Sao Paulo, sales in São Paulo]
    sql: SELECT sum(v) FROM o WHERE City = 'São Paulo'
  - ask: [R&B/Soul revenue, sales of r&b/soul]
    sql: SELECT sum(v) FROM l WHERE genre = 'R&B/Soul'
  - ask: [AC/DC sales, revenue by AC/DC, revenue for artist AC/DC]
    sql: SELECT sum(v) FROM l WHERE artist = 'AC/DC'
  - ask: [revenue for The Who]
    sql: SELECT sum(v) FROM l WHERE artist = 'The Who'
  - ask: [revenue in state ON, revenue in ON]
    sql: SELECT sum(v) FROM l WHERE State = 'ON'
  - ask:
      [
        Germany vs France revenue,
        revenue in Germany and France,
        compare revenue between Germany and France,
        德国和法国的销售额分别是多少,
        对比德国和法国的销售额,
      ]
    sql: SELECT Country, sum(v) FROM o WHERE Country IN ('Germany', 'France') GROUP BY 1
  - ask: [revenue in Germany or France, combined revenue of Germany and France, 德国和法国的销售额合计]
    sql: SELECT sum(v) FROM o WHERE Country IN ('Germany', 'France')
  - ask:
      [
        revenue excluding the USA,
        sales outside the US,
        non-US revenue,
        除了美国以外的销售额,
        不含美国的销售额,
        销售额（不包括美国）,
      ]
    sql: SELECT sum(v) FROM o WHERE Country <> 'USA'
  - ask: [revenue by genre except Rock and Jazz, 除摇滚和爵士外各流派的销售额]
    sql: SELECT genre, sum(v) FROM l WHERE genre NOT IN ('Rock', 'Jazz') GROUP BY 1
  - ask: [revenue and orders by country, 各国家的销售额和订单数, 各国家销售额、订单量]
    sql: SELECT Country, sum(v), count(*) FROM o GROUP BY 1
  - ask: [revenue by year and support rep, 每年各客服的销售额]
    sql: SELECT substr(d, 1, 4) || '-01-01', rep, sum(v) FROM o GROUP BY 1, 2
  - ask: [AOV by country in 2024, average order value by country last year, 2024年各国家的平均客单价]
    sql: SELECT Country, avg(v) FROM o WHERE d LIKE '2024%' GROUP BY 1
  - ask: [How many buyers in Q2 2024?, 2024年第二季度的购买人数]
    sql: SELECT count(DISTINCT who) FROM o WHERE d >= '2024-04-01' AND d < '2024-07-01'
  - ask: [large orders by year, 每年大额订单数]
    sql: SELECT substr(d, 1, 4) || '-01-01', count(*) FROM o WHERE v >= 10 GROUP BY 1
  - ask: [How many tracks were sold in 2023?, how many tracks did we sell in 2023, 2023年的销量]
    sql: SELECT sum(q) FROM l WHERE d LIKE '2023%'
  - ask: [How many Jazz tracks are there?, 爵士的曲目数]
    sql: SELECT count(*) FROM Track JOIN Genre g USING (GenreId) WHERE g.Name = 'Jazz'
  - ask: [orders with Jazz, 爵士的订单数]
    sql: SELECT count(DISTINCT id) FROM l WHERE genre = 'Jazz'
  - ask:
      [
        countries with revenue over 100,
        Which countries have sales above $100?,
        销售额超过100的国家,
        销售额大于100美元的国家有哪些,
      ]
    sql: SELECT Country, sum(v) FROM o GROUP BY 1 HAVING sum(v) > 100
  - ask: [countries with at least 28 orders, 订单数在28以上的国家]
    sql: SELECT Country, count(*) FROM o GROUP BY 1 HAVING count(*) >= 28
  - ask: [genres with revenue between 50 and 100, 销售额在50到100之间的流派]
    sql: SELECT genre, sum(v) FROM l GROUP BY 1 HAVING sum(v) BETWEEN 50 AND 100
  - ask: [revenue share by genre, share of revenue by genre, 各流派的销售额占比, 流派销售额占比]
    sql: SELECT genre, sum(v), sum(v) / (SELECT sum(v) FROM l) FROM l GROUP BY 1
  - ask: [What share of revenue comes from Rock?, 摇滚的销售额占比]
    sql: SELECT sum(v) / (SELECT sum(v) FROM l) FROM l WHERE genre = 'Rock'
  - ask: [cumulative revenue by year, running total of revenue by year, 每年的累计销售额]
    sql: SELECT substr(d, 1, 4) || '-01-01', sum(sum(v)) OVER (ORDER BY substr(d, 1, 4)) FROM o GROUP BY 1
  - ask:
      [
        revenue in 2024 vs 2023,
        compare revenue in 2023 and 2024,
        2024 revenue year over year,
        2024年销售额同比,
        2024年和2023年销售额对比,
        2024年销售额比2023年增长了多少,
      ]
    sql: SELECT sum(v * (d LIKE '2024%')), sum(v * (d LIKE '2023%')) FROM o
  - ask: [revenue this year vs last year, 今年销售额比去年同期, YTD revenue vs the same period last year]
    sql: SELECT sum(v * (d BETWEEN '2025-01-01' AND '2025-11-18')), sum(v * (d BETWEEN '2024-01-01' AND '2024-11-18')) FROM o
  - ask: [last quarter's revenue vs the previous quarter, 上季度销售额环比, revenue last quarter QoQ]
    sql: SELECT sum(v * (d BETWEEN '2025-07-01' AND '2025-09-30')), sum(v * (d BETWEEN '2025-04-01' AND '2025-06-30')) FROM o
  - ask: [top 2 genres by revenue for each support rep, 每个客服销售额最高的两个流派]
    sql: >-
      SELECT rep, genre, v FROM (SELECT rep, genre, sum(v) AS v, row_number() OVER (PARTITION BY rep ORDER BY sum(v) DESC) AS n
      FROM l GROUP BY 1, 2) WHERE n <= 2
  - ask: [revenue by support rep from lowest to highest, revenue by support rep ascending, 各客服销售额从低到高排序]
    sql: SELECT rep, sum(v) FROM o GROUP BY 1 ORDER BY 2
    ordered: true
  - ask: [rank support reps by orders, support reps by number of orders, 客服订单数排名, 按订单数给客服排序]
    sql: SELECT rep, count(*) FROM o GROUP BY 1 ORDER BY 2 DESC
    ordered: true
  - ask: [revenue by media type as a pie chart, 用饼图展示各媒体类型的销售额]
    sql: SELECT media, sum(v) FROM l GROUP BY 1
  - ask: [orders from March to May 2024, 2024年3月到5月的订单数]
    sql: SELECT count(*) FROM o WHERE d BETWEEN '2024-03-01' AND '2024-05-31'
  - ask: [revenue over the last 90 days, 近90天的销售额]
    sql: SELECT sum(v) FROM o WHERE d >= date('2025-11-18', '-90 days') AND d < '2025-11-18'
  - ask: [which customers have no company, "WHICH  CUSTOMERS HAVE NO COMPANY？"]
    sql: SELECT CustomerId FROM Customer WHERE Company IS NULL
  - ask:
      [
        [revenue in Germany in 2024, and France?],
        [2024年德国的销售额, 那法国呢],
        [revenue in France in 2023, what about 2024],
        [orders in France in 2024, and revenue?],
        [revenue by country in 2024, only France],
      ]
    sql: SELECT sum(v) FROM o WHERE Country = 'France' AND d LIKE '2024%'
  - ask:
      [
        [Rock revenue in 2024, by month],
        [2024年摇滚的销售额, 按月看],
        [Rock revenue by quarter in 2024, monthly instead],
        [Rock revenue in 2024, show the trend],
      ]
    sql: SELECT substr(d, 1, 7), sum(v) FROM l WHERE genre = 'Rock' AND d LIKE '2024%' GROUP BY 1
  - ask:
      [
        [revenue in 2024, vs last year],
        [2024年销售额, 同比呢],
        [revenue in 2024, compared to 2023],
        [2024年销售额, 和2023年比呢],
      ]
    sql: SELECT sum(v * (d LIKE '2024%')), sum(v * (d LIKE '2023%')) FROM o
  - ask:
      [
        [revenue by genre, top 3],
        [各流派销售额, 只看前三],
        [top 3 countries by revenue, what about genres?],
        [top 3 genres by tracks sold, by revenue],
        [top 10 genres by revenue, just the top 3],
      ]
    sql: SELECT genre, sum(v) FROM l GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  - ask: [[Rock revenue in Germany in 2024, orders by country], [2024年德国销售额, 各国家的订单数]]
    sql: SELECT Country, count(*) FROM o GROUP BY 1
  - ask: [[revenue in Germany, by country], [德国的销售额, 各国家呢]]
    sql: SELECT Country, sum(v) FROM o GROUP BY 1
  - ask: [[revenue in Germany, vs France], [德国的销售额, 和法国比呢]]
    sql: SELECT Country, sum(v) FROM o WHERE Country IN ('Germany', 'France') GROUP BY 1
  - ask: [[top 3 genres by revenue, and the bottom?], [销售额前三的流派, 最低的呢]]
    sql: SELECT genre, round(sum(v), 2) FROM l GROUP BY 1 ORDER BY 2, 1 LIMIT 3
  - ask: [[revenue by country, add orders], [各国家销售额, 再加上订单数]]
    sql: SELECT Country, sum(v), count(*) FROM o GROUP BY 1
  - ask: [[revenue by country, excluding USA], [各国家销售额, 去掉美国]]
    sql: SELECT Country, sum(v) FROM o WHERE Country <> 'USA' GROUP BY 1
tricks:
  - ask: [revenue in 2021 vs 2024]
    sql: SELECT sum(v) FILTER (WHERE d LIKE '2024%'), sum(v) FILTER (WHERE d LIKE '2021%') FROM l
  - ask: [revenue by day of week]
    sql: SELECT (strftime('%w', d) + 6) % 7 + 1, sum(v) FROM l GROUP BY 1
  - ask:
      - average revenue
      - median order value
      - average revenue by country
      - average monthly revenue
      - revenue per customer
      - revenue per order
      - how many countries
      - how many countries have revenue over 100
      - how many sales did we make
      - orders over 10
      - orders over 10 by country
      - countries with orders over 10
      - top 5 orders
      - highest revenue
      - highest revenue by country
      - second highest country by revenue
      - top 10% of countries by revenue
      - total revenue of the top 5 countries
      - orders of the top 5 countries
      - monthly revenue of the top 3 genres
      - revenue each year for the top 3 genres
      - top 5 countries by revenue growth
      - orders by genre
      - AOV by artist
      - orders without Rock
      - revenue from Rock customers
      - revenue from loyal customers
      - revenue in Germany and orders in France
      - revenue in Germany or Rock
      - revenue excluding Rock in Germany
      - revenue in Germany vs total
      - revenue not in 2024
      - revenue in 2021 and 2024
      - revenue in 2022 vs last year
      - revenue before tax
      - revenue in Narnia
      - revenue around Easter
      - revenue on weekends
      - my revenue
      - why did revenue fall
      - revenue growth
      - countries with no orders
      - Rock share of revenue by country
      - share of buyers by country
      - tracks in 2024
      - list the orders in Germany
      - show me all invoices
      - first order in 2024
      - Iron Maiden revenue
      - 平均销售额
      - 每月平均订单数
      - 人均销售额
      - 有多少个国家
      - 销售额超过100的国家有多少
      - 销售额超过100元的国家
      - 各国家最高销售额
      - 销售额第二高的国家
      - 销售额同比最高的国家
      - 前5国家每月的销售额
      - 各国家摇滚销售额占比
      - 没有订单的国家
      - 德国和摇滚的销售额
      - 德国的销售额和法国的订单数
      - 除了2024年的销售额
      - 那个月的销售额
      - 我的销售额
      - 订单金额
      - 销售额为什么下降
      - 忠实客户的销售额
      - 德国有哪些订单
      - [top 5 countries by revenue, by month]
      - [revenue in 2021, what about March]
      - [revenue by country, by customer]
      - [revenue by country, average]
      - [revenue by country, top 5 orders]
      - [revenue in 2024, customers in Germany]
      - [revenue in Germany, what about Paris]
      - [revenue in Germany, and orders by city]
      - [revenue by country, how many countries]
      - [revenue by country, thanks]
      - [top 5 countries by revenue, ascending]
