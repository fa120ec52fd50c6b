create table customer (id int primary key, name varchar(40));
create table invoice (id int primary key, customer_id int, issued date, total decimal(9,2));
insert into customer values (1, 'Zoë'), (2, 'O''Neil');
insert into invoice values (10, 1, '2015-03-07', 10.25), (11, 1, '2015-12-31', 3.75), (12, 2, '2016-01-03', 120.50);
