# The format is that of chinook.yaml. These are typed the way people type in a hurry.
now: 2005-09-06
views:
  r: >-
    SELECT r.rental_id AS id, date(r.rental_date) AS d, r.customer_id AS who, f.title, f.rating, g.name AS genre,
    i.store_id AS store, s.first_name AS staff, n.country
    FROM rental r JOIN inventory i USING (inventory_id) JOIN film f USING (film_id) JOIN film_category USING (film_id)
    JOIN category g USING (category_id) JOIN staff s ON s.staff_id = r.staff_id JOIN customer c ON c.customer_id = r.customer_id
    JOIN address a ON a.address_id = c.address_id JOIN city USING (city_id) JOIN country n USING (country_id)
  p: SELECT amount AS v, date(payment_date) AS d, title, rating, genre, store, country FROM payment JOIN r ON id = rental_id
plain:
  - ask:
      [
        hey whats our revenue for last month,
        "rev check: revenue aug 2005",
        how much income did we take in last month?,
        I'm looking for last month's revenue,
        Could you let me know the total takings in August?,
        revenue for the month of August,
        上月营业额多少啊,
        麻烦看下8月份的收入，谢谢,
        上个月总共收入多少钱,
        8月收入一共是多少呢,
        上个月整体的营业额情况怎么样,
      ]
    sql: SELECT sum(v) FROM p WHERE d LIKE '2005-08%'
  - ask:
      [
        total no of rentals in july,
        "# rentals July",
        how many rentals happened in July?,
        what was the rental count in july,
        How many total rentals were there in July 2005,
        7月租赁次数,
        七月份一共有多少次租赁,
        7月的租借量有多大,
        查下7月总的租赁次数,
      ]
    sql: SELECT count(*) FROM r WHERE d LIKE '2005-07%'
  - ask:
      [
        revenue split by genre,
        genre wise revenue,
        revenue for every category pls,
        how does revenue break down by category,
        how much does each category bring in revenue,
        How much revenue did each genre generate?,
        revenue by film category,
        分类型看下收入,
        各个类型的收入分别是多少,
        收入按分类汇总一下,
        不同类型电影的收入,
        按类型维度拆一下营业额,
      ]
    sql: SELECT genre, sum(v) FROM p GROUP BY 1
  - ask:
      [
        rentals month by month,
        rentals on a monthly basis,
        monthly rental volume,
        plot rentals over time,
        rentals/month,
        what does the monthly rentals trend look like,
        每个月的租赁次数,
        租赁次数的月度趋势,
        租借量按月走势图,
        看下租赁次数每月的变化,
      ]
    sql: SELECT substr(d, 1, 7), count(*) FROM r GROUP BY 1
  - ask:
      [
        top 3 movies by revenue,
        which 3 films made us the most revenue,
        3 highest revenue films,
        give me the top three titles ranked by income,
        top3 films by revenue,
        收入最高的三部电影,
        收入TOP3的影片,
        哪三部电影收入最多,
        营业额排前三的电影是哪些,
        按收入排名前3的电影,
      ]
    sql: SELECT title, sum(v) FROM p GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  - ask:
      [
        which genre gets the most rentals,
        what's our number one category by rentals,
        category with the highest number of rentals,
        租赁次数最多的是哪个类型,
        哪种类型租借量最大,
        什么类型的租赁次数最高,
      ]
    sql: SELECT genre, count(*) FROM r GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask: [which day had the most rentals in July, 7月哪天租赁次数最多, 7月份租借量最高的一天]
    sql: SELECT d, count(*) FROM r WHERE d LIKE '2005-07%' GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask:
      [
        comedy revenue july,
        revenue from comedies in July,
        how much revenue did comedy movies make in july,
        "July revenue, Comedy only",
        7月喜剧片的收入,
        喜剧类7月收入多少,
        7月份喜剧电影的营业额,
      ]
    sql: SELECT sum(v) FROM p WHERE genre = 'Comedy' AND d LIKE '2005-07%'
  - ask: [PG-13 rentals, rentals of PG-13 films, rentals with rating PG-13, PG-13分级的租赁次数]
    sql: SELECT count(*) FROM r WHERE rating = 'PG-13'
  - ask: [how many R rated movies do we have, number of films with rating R, R级的电影有多少部]
    sql: SELECT count(*) FROM film WHERE rating = 'R'
  - ask: [how many movies in each rating, film count per rating, 每个分级有多少部电影]
    sql: SELECT rating, count(*) FROM film GROUP BY 1
  - ask:
      [
        revenue by store last month,
        compare stores by revenue last month,
        "last month: revenue per store",
        上月两家门店各自的收入,
        上个月各门店收入对比,
      ]
    sql: SELECT store, sum(v) FROM p WHERE d LIKE '2005-08%' GROUP BY 1
  - ask: [store 1 revenue, 1号门店的收入]
    sql: SELECT sum(v) FROM p WHERE store = 1
  - ask: [Mike's rentals in August, rentals handled by Mike in August, 员工Mike 8月的租赁次数]
    sql: SELECT count(*) FROM r WHERE staff = 'Mike' AND d LIKE '2005-08%'
  - ask:
      [
        revenue aug vs jul,
        how did August revenue compare to July,
        revenue last month MoM,
        is revenue up or down last month vs the month before,
        8月收入环比增长多少,
        8月比7月收入多了多少,
        上月收入的环比变化,
      ]
    sql: SELECT sum(v * (d LIKE '2005-08%')), sum(v * (d LIKE '2005-07%')) FROM p
  - ask: [active customers & rentals for june, how many renters and rentals in June, 6月活跃客户数和租赁次数]
    sql: SELECT count(DISTINCT who), count(*) FROM r WHERE d LIKE '2005-06%'
  - ask: [how many unique active customers in China, 中国有多少活跃客户]
    sql: SELECT count(DISTINCT who) FROM r WHERE country = 'China'
  - ask: [avg payment by rating, average payment amount for each rating, 各分级的笔均金额]
    sql: SELECT rating, avg(v) FROM p GROUP BY 1
  - ask:
      [
        genres that made more than $4.5k in revenue,
        categories where revenue > 4500,
        收入4500以上的类型,
        哪些类型收入超过了4500,
      ]
    sql: SELECT genre, sum(v) FROM p GROUP BY 1 HAVING sum(v) > 4500
  - ask:
      [
        "% of revenue by rating",
        what percent of revenue does each rating account for,
        revenue contribution by rating,
        各分级收入占多少比例,
        各分级收入占总收入的比例,
      ]
    sql: SELECT rating, sum(v) / (SELECT sum(v) FROM p) FROM p GROUP BY 1
  - ask: [rentals by genre w/o horror, rentals for all categories except Horror, 恐怖片以外各类型的租赁次数]
    sql: SELECT genre, count(*) FROM r WHERE genre <> 'Horror' GROUP BY 1
  - ask:
      [
        [revenue in July, same for August],
        [revenue in July, ok and last month?],
        [7月收入, 8月的呢],
        [rentals in August, how about revenue],
        [7月收入, 换成8月],
        [7月收入, 那上个月是多少],
      ]
    sql: SELECT sum(v) FROM p WHERE d LIKE '2005-08%'
  - ask:
      [
        [revenue last month, break that down by store],
        [revenue last month, can you split it by store?],
        [上月收入, 分门店看看],
        [上月收入, 具体到每个门店呢],
        [revenue by genre last month, now by store],
      ]
    sql: SELECT store, sum(v) FROM p WHERE d LIKE '2005-08%' GROUP BY 1
tricks:
  - ask: [average rentals per day in July, 7月日均租赁次数]
    sql: SELECT count(*) / 31.0 FROM r WHERE d LIKE '2005-07%'
  - ask:
      - how many films were rented in July
      - how many films did we rent out
      - most rented film
      - longest films
      - average rentals by store
      - rentals per film per day on average
      - films with no rentals
      - payments over $5
      - payments over 5 by store
      - overdue rentals
      - new customers
      - revenue from new films
      - new rentals in July
      - films released in 2006
      - top 5 films
      - top films by rating
      - films by Mike
      - highest payment
      - highest payment by store
      - which store has the highest payment
      - total payment amount
      - revenue per rental
      - revenue per active customer
      - rentals not returned
      - how many stores
      - what films are in Comedy
      - which films are rated R
      - show me the comedy films
      - which comedy movies do we have
      - revenue by store but not by genre
      - 有哪些喜剧电影
      - 喜剧电影
      - 7月租了多少部电影
      - 每部电影的平均收入
      - 最大的一笔支付
      - 收入最高的电影的租赁次数
      - 中国和印度以外的活跃客户占比
      - 没被租过的电影
